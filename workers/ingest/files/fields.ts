import { isObject } from '../../../shared/is-object.ts';
import { shorten } from '../../../shared/text.ts';
import type { Parsed } from '../source.ts';

/** Upstream JSON is read field by field: a schema would reject whole records for one odd value, and is slow. */
export type Fields = Record<string, unknown>;

export function fieldsOf(value: unknown): Fields {
  return isObject(value) ? value : {};
}

export function objectsOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

export function textOf(value: unknown): string | null {
  return typeof value === 'string' ? value.trim().toWellFormed() || null : null;
}

export function textsOf(value: unknown): string[] {
  return Array.isArray(value) ? value.map(textOf).filter((text) => text !== null) : [];
}

export function rejection(where: string, reason: string): Parsed<never> {
  return { rejected: { where, reason } };
}

/** Why a field's value is of no use, quoting it if there is one. */
export function badField(name: string, value: unknown, expected: string): string {
  if (value === undefined) return `it has no ${name}`;
  return `its ${name} is ${shorten(JSON.stringify(value), 60)}, not ${expected}`;
}
