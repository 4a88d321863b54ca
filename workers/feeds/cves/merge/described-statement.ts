import type { Range, Statement } from '../../../../shared/contract/feeds/cves/schema.ts';
import { isEnricher, isOneVersion } from '../../../../shared/versions/claims.ts';
import {
  contains,
  endingAt,
  keyOf,
  readableRange,
  startingAt,
  startKey,
  unreadableRange,
} from '../../../../shared/versions/span.ts';
import { withBranchFixes } from '../ranges/branch-fixes.ts';
import type { Mention } from '../ranges/read-description.ts';
import type { Group } from './groups.ts';

export function toStatement(group: Group, mentions: Mention<Group>[]): Statement | null {
  // "Fixed in 2.4" has no start, so it counts only where nothing says which versions are affected.
  const stated = mentions.filter(({ ranges }) => !ranges[0]?.raw.startsWith('fixed in'));
  const used = stated.some(({ complete }) => complete) ? stated : mentions;
  const described = [
    ...new Map(used.flatMap(({ ranges }) => ranges).map((one) => [JSON.stringify(one), one])).values(),
  ];
  // Beside a range, a lone version is as often one that the text calls safe, or merely mentions.
  const spanning = used.filter(({ ranges }) => ranges.some((range) => range.readable && !isOneVersion(range)));
  const trusted = new Set(
    (spanning.length > 0 ? spanning : used).flatMap(({ ranges }) => ranges.map(({ raw }) => raw)),
  );
  const readable = described.filter((range) => range.readable && trusted.has(range.raw));
  const isFirst = isBoundless(group);
  const ranges = isFirst ? readable : missingRanges(group, readable);
  if (ranges.length === 0) return null;
  const isComplete = isFirst && used.every(({ complete, ranges }) => complete || isCovered(ranges, readable));
  const unread = described
    .filter((range) => isFirst && !readable.includes(range) && !(range.readable && isCovered([range], readable)))
    .map(({ raw }) => unreadableRange('affected', raw));
  return {
    source: 'description',
    ...group.names[0],
    cpes: [],
    purl: null,
    default_status: isComplete ? null : 'unknown',
    ranges: [...backports(ranges), ...withBranchFixes(ranges, false), ...unread],
  };
}

/** In "before 12.7.2 and 12.1.x before 12.1.3", the first range does not cover the fix of the second. */
function backports(ranges: Range[]): Range[] {
  const startless = ranges.filter(({ from }) => from === null);
  return ranges.flatMap(({ from, to, to_inclusive, raw }) => {
    if (from === null || to === null || to_inclusive) return [];
    const isInside = startless.some((range) => lineOf(range.to) !== lineOf(to) && contains(range, keyOf(to)));
    return isInside ? [readableRange(endingAt(`${lineOf(to)}.*`, true, startingAt(to)), 'unaffected', raw)] : [];
  });
}

/** A version that the reporter tested adds nothing to a range that holds it. */
function isCovered(ranges: Range[], others: Range[]): boolean {
  const spans = others.filter((range) => !isOneVersion(range));
  return ranges.every((range) => isOneVersion(range) && spans.some((span) => contains(span, startKey(range))));
}

/** The described ranges that the lists lack: a whole branch, or all that lies below a lone listed version. */
function missingRanges(group: Group, described: Range[]): Range[] {
  const listed = boundedRanges(group);
  const ends = new Set(listed.flatMap(({ to }) => (to === null ? [] : [keyOf(to)])));
  const isListedEnd = ({ to }: Range): boolean => to !== null && ends.has(keyOf(to));
  if (isAnalysed(group)) return [];
  // A shared bound shows that both use one numbering.
  if (!described.some(isListedEnd)) return besideOneBound(group, described);
  return described.filter((range) => {
    const { to } = range;
    // In "25.0, 24.6.3 and earlier", 25.0 is the end of a line that has had one release.
    if (to === null || (isOneVersion(range) && !/\d,? \(?and earlier/.test(range.raw))) return false;
    if (range.to_inclusive && isCopiedShort(group, range)) return true;
    const sameLine = listed.filter((other) => [other.from, other.to].some((bound) => lineOf(bound) === lineOf(to)));
    if (sameLine.length > 0) {
      return isListedEnd(range) && listed.every((one) => isOneVersion(one) || one.status === 'unknown');
    }
    // With no start, the range would also cover the fixes of the listed branches below it.
    if (listed.some((other) => other.to !== null && contains(range, keyOf(other.to)))) return false;
    return !listed.some((other) => other.status !== 'unknown' && contains(other, keyOf(to)));
  });
}

/** CISA's copy of a bound, or a lone version, counts for less than the publisher's own words on the same major release. */
function besideOneBound(group: Group, described: Range[]): Range[] {
  const [listed, another] = boundedRanges(group);
  const [range, second] = described;
  if (!listed?.to || another || !range?.to || second || isOneVersion(range)) return [];
  const isWeak = isOneVersion(listed) || group.statements.every(isEnricher);
  return isWeak && Number.parseInt(listed.to, 10) === Number.parseInt(range.to, 10) ? [range] : [];
}

/** CISA sometimes writes "before" where the publisher wrote "through". */
function isCopiedShort(group: Group, range: Range): boolean {
  return (
    group.statements.every(isEnricher) && boundedRanges(group).some((one) => !one.to_inclusive && one.to === range.to)
  );
}

export function boundedRanges({ statements }: Group): Range[] {
  return statements.flatMap(({ ranges }) => ranges.filter(hasBound));
}

export function isBoundless({ statements }: Group): boolean {
  return !statements.some(({ ranges }) => ranges.some(hasBound));
}

function hasBound({ from, to }: Range): boolean {
  return from !== null || to !== null;
}

/** NVD's analysts have read the description already. */
export function isAnalysed({ statements }: Group): boolean {
  return statements.some(({ source, ranges }) => source === 'nvd' && ranges.some(({ to }) => to !== null));
}

function lineOf(bound: string | null): string | undefined {
  return bound?.match(/^\d+(?:\.\d+)?/)?.[0];
}
