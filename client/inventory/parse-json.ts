import { parse } from 'lossless-json';
import { messageOf, refuse } from '../../shared/errors.ts';
import { isObject } from '../../shared/is-object.ts';
import { recordLines } from './line-numbers.ts';
import { quote } from './reading.ts';

export type JsonObject = Record<string, unknown>;

/** A table's title or first heading may also begin with a bracket. Leading comments are skipped. */
export function looksLikeJson(text: string): boolean {
  const start = text.replace(/\s*(?:\/\/.*|\/\*[\s\S]*?\*\/)/gy, '');
  const isToml = /^\s*\[\[[a-z]/i.test(start);
  return !isToml && /^\s*(?:\{|\[\s*(?:[[\]{"'/]|$))/.test(start);
}

/** Reads JSON, or JSON lines as a list. Numbers come as the text that was written, so that 1.10 is not 1.1. */
export function parseJson(text: string): unknown {
  const whole = tryParse(text);
  if ('value' in whole) return whole.value;
  const lines = text.split('\n');
  const isJsonLines = 'value' in tryParse(lines.find((line) => line.trim()) ?? '');
  if (!isJsonLines) refuseAt(lines, text.trimEnd().slice(0, whole.position).split('\n').length - 1, whole.cause);
  return lines.flatMap((line, at) => {
    if (line.trim() === '') return [];
    const one = tryParse(line, at + 1);
    return 'value' in one ? one.value : refuseAt(lines, at, one.cause);
  });
}

export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

/** PowerShell and XML converters write a list of one as the item itself. */
export function listOf(value: unknown): unknown[] {
  return [value ?? []].flat();
}

export function objectOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** The entries whose values are objects. */
export function entriesOf(value: unknown): [string, JsonObject][] {
  return Object.entries(objectOf(value)).filter((entry): entry is [string, JsonObject] => isObject(entry[1]));
}

function tryParse(text: string, firstLine = 1): { value: unknown } | { cause: string; position: number } {
  try {
    const value = parse(text, null, { parseNumber: String, onDuplicateKey: ({ newValue }) => newValue });
    recordLines(text, value, firstLine);
    return { value };
  } catch (error) {
    if (error instanceof RangeError) refuse('this JSON is nested too deeply.');
    const [cause = '', position = text.length] = messageOf(error).split(' at position ');
    return { cause, position: Number(position) };
  }
}

function refuseAt(lines: string[], at: number, cause: string): never {
  return refuse(
    `line ${at + 1}: ${quote(lines[at] ?? '')} is not valid JSON (${cause}). ` +
      'Look for a truncated file, a comment, a comma too many, or a version without double quotes.',
  );
}
