import type { Range } from '../contract/feeds/cves/schema.ts';
import { flatMap } from '../flat-map.ts';
import { compareText } from '../text.ts';
import type { Reading } from './claims.ts';
import { affectedIntervals } from './intervals.ts';
import { sortKey } from './schemes/sort-key.ts';
import { isBranch, startKey } from './span.ts';

/** The fixes that no statement calls affected. */
export function safeFixesIn(readings: Reading[]): string[] {
  const fixes = fixesIn(readings);
  const affected = fixes.length > 0 ? affectedIntervals(readings) : [];
  return fixes.filter((fix) => !affected.some(({ start, end }) => start.key <= sortKey(fix) && sortKey(fix) < end.key));
}

/** The versions that the statements give as fixes, in ascending order. */
export function fixesIn(readings: Reading[]): string[] {
  if (!readings.some(({ ranges }) => ranges.some(mayNameFix))) return [];
  const affected = flatMap(readings, (reading) => readableWith('affected', reading));
  const affectedStarts = new Set(affected.map(startKey));
  const fixes = [...flatMap(affected, exclusiveEnd), ...safeStarts(readings)]
    .filter((version) => !isBranch(version))
    .map((version) => ({ version, key: sortKey(version) }))
    .filter(({ key }) => !affectedStarts.has(key))
    .sort((a, b) => compareText(a.key, b.key) || compareText(b.version, a.version));
  return fixes.filter(({ key }, index) => key !== fixes[index - 1]?.key).map(({ version }) => version);
}

function mayNameFix({ readable, status, to, to_inclusive }: Range): boolean {
  return readable && (status === 'unaffected' || (to !== null && !to_inclusive));
}

function exclusiveEnd({ to, to_inclusive }: Range): string[] {
  return to === null || to_inclusive ? [] : [to];
}

/** A safe range below every affected version predates the flaw, and is not a fix. */
function safeStarts(readings: Reading[]): string[] {
  const safe = flatMap(readings, (reading) => readableWith('unaffected', reading));
  const firstAffected = safe.length > 0 ? affectedIntervals(readings)[0]?.start.key : undefined;
  if (firstAffected === undefined) return [];
  return flatMap(safe, (range) =>
    range.from !== null && range.from_inclusive && startKey(range) > firstAffected ? [range.from] : [],
  );
}

function readableWith(status: Range['status'], { ranges }: Reading): Range[] {
  return ranges.filter((range) => range.readable && range.status === status);
}
