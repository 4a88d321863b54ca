import { readFile } from 'node:fs/promises';
import { messageOf, refuse } from '../../../shared/errors.ts';
import { type Mapping, mappingSchema } from '../../../shared/names/installed/mappings.ts';
import { decodeText } from '../../decode-text.ts';

const COMMENT = /^(?:#|\/\/)/;

/** Reads a user's mappings: a JSON array like the curated tables, or one JSON object a line. */
export async function readNames(path: string): Promise<Mapping[]> {
  const bytes = await readFile(path).catch((cause) => {
    refuse(`Cannot read the names file ${path}: ${messageOf(cause)}`, { cause });
  });
  const { text } = decodeText(bytes);
  const lines = text.split(/\r\n?|\n/).map((line) => (COMMENT.test(line.trim()) ? '' : line.trim()));
  if (lines.find(Boolean)?.startsWith('[')) {
    const entries = parseJson(lines.join('\n'), path) as unknown[];
    return entries.map((entry, at) => parseMapping(entry, `${path}, entry ${at + 1}`));
  }
  return lines.flatMap((line, at) => {
    const place = `${path}, line ${at + 1}`;
    return line ? parseMapping(parseJson(line.replace(/,$/, ''), place), place) : [];
  });
}

function parseJson(text: string, place: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    refuse(`${place} is not JSON: ${messageOf(cause)}`, { cause });
  }
}

function parseMapping(entry: unknown, place: string): Mapping {
  const { data, error } = mappingSchema.safeParse(entry);
  if (data) return data;
  const faults = error.issues.map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message));
  refuse(`${place} is not a mapping: ${faults.join('; ')}`);
}
