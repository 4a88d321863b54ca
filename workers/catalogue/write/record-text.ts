import type { Canonical } from '../../../shared/envelope/canonical.ts';
import { scrubJson } from './scrub.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON escapes them.
const MAY_NEED_ESCAPE = /["\\\u0000-\u001f\ud800-\udfff]/;

/** A key, and the text that goes before its value. */
interface Member {
  key: string;
  label: string;
}

/**
 * A record as the text that is stored and served: RFC 8785's bytes, in half the time that `JSON.stringify` takes
 * for a copy with sorted keys, and a fraction of the general algorithm's.
 */
export function recordText(record: object): Canonical {
  return scrubJson(textOf(record)) as Canonical;
}

function textOf(value: unknown): string {
  if (typeof value === 'string') return MAY_NEED_ESCAPE.test(value) ? JSON.stringify(value) : `"${value}"`;
  if (typeof value === 'boolean') return value ? 'true' : 'false';
  if (typeof value !== 'object' || value === null) return Number.isFinite(value) ? String(value) : 'null';
  let text = '';
  if (Array.isArray(value)) {
    for (const item of value) text = text === '' ? textOf(item) : `${text},${textOf(item)}`;
    return `[${text}]`;
  }
  for (const { key, label } of sortedMembers(value)) {
    const member = (value as Record<string, unknown>)[key];
    if (member !== undefined) text += (text === '' ? label.slice(1) : label) + textOf(member);
  }
  return `{${text}}`;
}

/** Most objects are ranges or references, in long runs of one shape: each shape is sorted once. */
const shapes = new Map<string | undefined, Array<{ keys: string[]; members: Member[] }>>();
const SHAPES_PER_KEY = 4;

function sortedMembers(value: object): Member[] {
  const keys = Object.keys(value);
  const alike = shapes.get(keys.at(-1)) ?? [];
  for (const known of alike) {
    if (known.keys.length === keys.length && known.keys.every((key, place) => key === keys[place]))
      return known.members;
  }
  const members = keys.toSorted().map((key) => ({ key, label: [',', JSON.stringify(key), ':'].join('') }));
  shapes.set(keys.at(-1), [{ keys, members }, ...alike].slice(0, SHAPES_PER_KEY));
  return members;
}
