import { flatMap } from '../flat-map.ts';
import { type Claim, isAffected, isExact, type Reading, statedFix } from './claims.ts';
import { sortKey } from './schemes/sort-key.ts';
import { exactly, isBranch } from './span.ts';

/** Corrects what an enricher got wrong in copying a fix. Where the publisher names none, NVD's corrects CISA's. */
export function withoutSlips(readings: Reading[]): Reading[] {
  if (readings.length === 1) return readings;
  const published = fixesOf(readings.filter(({ enricher }) => !enricher));
  const analysed = published.length > 0 ? published : fixesOf(readings.filter(isNvd));
  return readings.map((reading) => {
    const fixes = isNvd(reading) ? published : analysed;
    if (!reading.enricher || fixes.length === 0) return reading;
    return { ...reading, ranges: flatMap(reading.ranges, (range) => corrected(range, fixes, isNvd(reading))) };
  });
}

function isNvd({ enricher, statement }: Reading): boolean {
  return enricher && statement.source === 'nvd';
}

function fixesOf(readings: Reading[]): string[] {
  const ranges = flatMap(readings, (reading) => reading.ranges);
  const listed = new Set(ranges.filter(isAffected).map(({ from }) => sortKey(from ?? '')));
  return flatMap(
    ranges,
    (range) => statedFix(range) ?? (range.status === 'unaffected' && isExact(range) ? range.from : null) ?? [],
  ).filter((fix) => !isBranch(fix) && !listed.has(sortKey(fix)));
}

function corrected(range: Claim, fixes: string[], isChecked: boolean): Claim[] {
  const { to } = range;
  if (!isAffected(range) || to === null || isBranch(to)) return [range];
  if (!fixes.some((fix) => sortKey(fix) === sortKey(to))) {
    const meant = isExact(range) ? undefined : fixes.find((fix) => isMistyped(fix, to));
    return [meant ? { ...range, to: meant, to_inclusive: false } : range];
  }
  if (!range.to_inclusive) return [range];
  const below = isExact(range) ? [] : [{ ...range, to_inclusive: false }];
  // NVD's analysts read the advisory, and sometimes rightly correct a publisher who wrote `<` for `<=`.
  const fix: Claim = isChecked
    ? { ...range, ...exactly(to), status: 'unknown', doubt: 'disputed' }
    : { ...range, ...exactly(to), status: 'unaffected' };
  return [...below, fix];
}

/** A lost dot (`80.28` for `8.0.28`) or a lost zero (`110.5481.177` for `110.0.5481.177`). */
function isMistyped(fix: string, written: string): boolean {
  const isShorter = written.length < fix.length;
  const lostDot = isShorter && fix.replaceAll('.', '') === written.replaceAll('.', '');
  return lostDot || (fix.split('.').length > 3 && fix.replace('.0.', '.') === written);
}
