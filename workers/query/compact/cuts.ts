import { shorten } from '../../../shared/text.ts';

export type Fields = Record<string, unknown>;

/** One way to make a record smaller. A path reads `cvss.vector` or `affected[].versionRange`. */
export interface Cut {
  /** How few entries or characters it may leave. Without it, the cut is all or nothing. */
  least?: number;
  /** Made only when the caller gave `vendor` or `product`, and only if it is enough. */
  isForNamedProducts?: boolean;
  /** Gives the value itself, a shorter one, or undefined to leave the field out. */
  apply(path: string, value: unknown, size: number): unknown;
}

/** What became of each path that lost something. */
export type Losses = Map<string, 'shortened' | 'dropped'>;

/** Beside a shortened list, `NAME_total` gives its whole length. */
const TOTAL = '_total';
const ALTERNATIVE = ' || ';

/** Keeps the start of a list or a text. */
export function cap(target: string, least: number): Cut {
  return { least, apply: (path, value, size) => (path === target ? startOf(path, value, size) : value) };
}

export function capTexts(least: number): Cut {
  return { least, apply: (path, value, size) => (typeof value === 'string' ? startOf(path, value, size) : value) };
}

export function capLists(least: number): Cut {
  return { least, apply: (path, value, size) => (Array.isArray(value) ? startOf(path, value, size) : value) };
}

export function drop(...targets: string[]): Cut {
  return { apply: (path, value) => (targets.includes(path) ? undefined : value) };
}

/** Drops every field of the record but these. */
export function keepOnly(...fields: string[]): Cut {
  return { apply: (path, value) => (fields.includes(path.replace(/[.[].*/, '')) ? value : undefined) };
}

/** A copy of the record with the cut made, which is noted in `losses`. */
export function cutRecord(record: Fields, cut: Cut, size: number, losses: Losses): Fields {
  function cutValue(path: string, value: unknown): unknown {
    const kept = cut.apply(path, value, size);
    if (kept !== value) losses.set(path, kept === undefined ? 'dropped' : 'shortened');
    if (Array.isArray(kept)) return kept.map((member) => cutValue(`${path}[]`, member));
    return typeof kept === 'object' && kept !== null ? cutFields(`${path}.`, kept as Fields) : kept;
  }

  function cutFields(prefix: string, fields: Fields): Fields {
    const result: Fields = {};
    for (const [name, value] of Object.entries(fields)) {
      const kept = name.endsWith(TOTAL) ? undefined : cutValue(prefix + name, value);
      if (kept !== undefined) result[name] = kept;
      if (!Array.isArray(kept)) continue;
      const total = fields[name + TOTAL] ?? (value as unknown[]).length;
      if (total !== kept.length) result[name + TOTAL] = total;
    }
    return result;
  }

  return cutFields('', record);
}

function startOf(path: string, value: unknown, size: number): unknown {
  if (Array.isArray(value)) return value.length > size ? value.slice(0, size) : value;
  if (typeof value !== 'string' || value.length <= size) return value;
  return path.endsWith('versionRange') ? startOfRange(value, size) : shorten(value, size);
}

/** Only whole alternatives are kept, as half of `>=2.0 <2.15.0` says something false. */
function startOfRange(range: string, size: number): string {
  const end = range.lastIndexOf(ALTERNATIVE, size - ALTERNATIVE.length - 1);
  return end < 0 ? '…' : `${range.slice(0, end)}${ALTERNATIVE}…`;
}
