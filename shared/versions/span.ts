import type { Range, VersionStatus } from '../contract/feeds/cves/schema.ts';
import { memoise } from '../memoise.ts';
import { shorten } from '../text.ts';
import { isReadableVersion } from './schemes/generic.ts';
import { branchEndKey, branchStartKey, sortKey } from './schemes/sort-key.ts';

/** The versions between two bounds. A bound is a version, a branch such as `6.1.*`, or `null` for an open end. */
export type Span = Pick<Range, 'from' | 'from_inclusive' | 'to' | 'to_inclusive'>;

const MAX_RAW_LENGTH = 160;
const PLAIN = /^\d+(?:\.\d+)*$/;
const BRANCH = /^[a-z]?(\d+(?:\.\d+)*)(?:(?:\.(?:x+|\*))+|\*)$/i;

export const EVERY_VERSION: Span = { from: null, from_inclusive: false, to: null, to_inclusive: false };

export function startingAt(from: string | null, inclusive = true): Span {
  // Publishers write 0 for "from the first version", which must also include 0.0.0-beta.
  if (from === null || (inclusive && /^0(?:\.0)*$/.test(from))) return EVERY_VERSION;
  return { ...EVERY_VERSION, from, from_inclusive: inclusive };
}

export function endingAt(to: string | null, inclusive: boolean, start: Span = EVERY_VERSION): Span {
  return { from: start.from, from_inclusive: start.from_inclusive, to, to_inclusive: to !== null && inclusive };
}

export function exactly(version: string): Span {
  return { from: version, from_inclusive: true, to: version, to_inclusive: true };
}

/** One version or branch in its stored form (`v8.0.x` is `8.0.*`), or null if the text is neither. */
export function readBound(text: string): string | null {
  if (PLAIN.test(text)) return isReadableVersion(text) ? text : null;
  const branch = BRANCH.exec(text);
  if (branch) return `${branch[1]}.*`;
  return isReadableVersion(text) ? text.replace(/^v(?:er(?:sion)?)?[._ ]*(?=\d)/i, '').replace(/\.$/, '') : null;
}

export function isBranch(bound: string): boolean {
  return bound.endsWith('.*');
}

/** A span contains the versions whose sort key is at least its start key and less than its end key. */
export function startKey({ from, from_inclusive }: Span): string {
  if (from === null) return '';
  return from_inclusive ? keyBelow(from) : keyAbove(from);
}

export function endKey({ to, to_inclusive }: Span): string {
  if (to === null) return '~';
  return to_inclusive ? keyAbove(to) : keyBelow(to);
}

/** The key at which a version or branch starts. */
export function keyOf(bound: string): string {
  return keyBelow(bound);
}

export function contains(span: Span, key: string): boolean {
  return startKey(span) <= key && key < endKey(span);
}

export function isEmpty(span: Span): boolean {
  return startKey(span) >= endKey(span);
}

export function readableRange(span: Span, status: VersionStatus, raw: string): Range {
  const { from, from_inclusive, to, to_inclusive } = span;
  return { status, from, from_inclusive, to, to_inclusive, readable: true, raw: shorten(raw, MAX_RAW_LENGTH) };
}

export function unreadableRange(status: VersionStatus, raw: string): Range {
  return { ...readableRange(EVERY_VERSION, status, raw), readable: false };
}

const keyBelow = memoise((bound) => (isBranch(bound) ? branchStartKey(bound.slice(0, -2)) : sortKey(bound)), 20_000);
const keyAbove = memoise(
  (bound) => (isBranch(bound) ? branchEndKey(bound.slice(0, -2)) : `${sortKey(bound)}+`),
  20_000,
);
