import type { Range, Statement } from '../contract/feeds/cves/schema.ts';
import { compareText } from '../text.ts';
import { type Claim, isAffected, isEnricher, isExact, isUnbounded, type Reading } from './claims.ts';
import { withPatchedLines } from './lines.ts';
import { aliasOf, lineOf, partsOf, sharedDepth } from './numbers.ts';
import { sortKey } from './schemes/sort-key.ts';
import { withoutSlips } from './slips.ts';
import { EVERY_VERSION, endKey, isBranch, readableRange, startingAt, startKey } from './span.ts';

/** So many single versions are a list of every affected release, and not examples. */
const FULL_LIST = 5;

const NO_EVIDENCE: Claim = {
  ...readableRange(EVERY_VERSION, 'unknown', '*'),
  origin: null,
  doubt: 'unbounded',
};

/** Weighs one product's statements against each other. The result does not depend on any installed version. */
export function reconcile(statements: Statement[]): Reading[] {
  return withPatchedLines(withoutSlips(statements.map(read))).map(withOpenGaps);
}

/** A publisher who lists the affected lines, and no safe version, has not said that a line between two of them is affected. */
function withOpenGaps(reading: Reading): Reading {
  const { default_status, ranges, statement } = reading;
  if (default_status !== 'affected' || statement.ranges.some(({ status }) => status === 'unaffected')) return reading;
  const intervals = ranges.filter((range) => isAffected(range) && range.to !== null && !isExact(range));
  const [first] = intervals.sort((a, b) => compareText(endKey(a), endKey(b)));
  if (!first) return reading;
  const gaps: Claim = { ...first, ...startingAt(first.to), status: 'unknown', doubt: 'past_last' };
  return { ...reading, ranges: [...ranges, gaps] };
}

function read(statement: Statement): Reading {
  const enricher = isEnricher(statement);
  const written = statement.ranges;
  const hasInterval = written.some((range) => isAffected(range) && range.to !== null && !isExact(range));
  const isOpen = statement.default_status === 'affected' || written.some((one) => isAffected(one) && one.to === null);
  // Text that names no version adds nothing to an interval, nor does a safe version to ranges that all end.
  const isIdle = ({ readable, status, raw }: Range): boolean =>
    !readable && hasInterval && (!/\d/.test(raw) || (status === 'unaffected' && !isOpen));
  const claims: Claim[] = [];
  for (const range of written) {
    if (isGuessAtFix(range, written) || isIdle(range)) continue;
    const { status, from, from_inclusive, to, to_inclusive, readable, raw } = range;
    const claim = {
      status,
      from: withoutAlias(from),
      from_inclusive,
      to: withoutAlias(to),
      to_inclusive,
      readable,
      raw,
      origin: range,
    };
    if (to !== null) claims.push(claim);
    else claims.push(...pastLastAffected(endedByHotfix(claim, written), written));
  }
  // An enricher writes `*` when it does not know the versions.
  const isEmptyClaim = (range: Range): boolean => enricher && isAffected(range) && isUnbounded(range);
  const ranges = claims.filter((claim) => !isEmptyClaim(claim));
  const origin = written.find(isEmptyClaim) ?? null;
  const isBareDefault = enricher && statement.default_status === 'affected' && !ranges.some(({ readable }) => readable);
  if ((origin && !hasInterval) || isBareDefault) ranges.push({ ...NO_EVIDENCE, origin });
  return { statement, enricher, ranges, default_status: defaultOf(statement, enricher, hasInterval) };
}

function withoutAlias(bound: string | null): string | null {
  return bound?.endsWith(')') ? (aliasOf(bound)?.[0] ?? bound) : bound;
}

/** "From 16.1.0, fixed in Hotfix-16.1.4.1.0.50.5.iso" has an end, though not one that later releases can be held against. */
function endedByHotfix(claim: Claim, siblings: Range[]): Claim {
  const { from, to } = claim;
  if (!isAffected(claim) || from === null || to !== null) return claim;
  const hotfix = siblings
    .flatMap(
      ({ readable, status, raw }) => (!readable && status === 'unaffected' && raw.match(/\d+(?:\.\d+){2,}/g)) || [],
    )
    .filter((version) => sharedDepth(version, from) >= 2 && sortKey(version) > startKey(claim))
    .sort((a, b) => compareText(sortKey(b), sortKey(a)))[0];
  return hotfix ? { ...claim, to: hotfix, to_inclusive: true } : claim;
}

/**
 * "Through 25.11" beside a default of `affected` leaves later versions in doubt. The rest of that line is fixed; a later
 * line may be another track that the entry leaves out.
 */
function pastLastAffected(claim: Claim, siblings: Range[]): Claim[] {
  const { status, from, from_inclusive, to } = claim;
  if (status !== 'unknown' || from === null || from_inclusive || to !== null || isBranch(from)) return [claim];
  if (!siblings.some((one) => isAffected(one) && !isExact(one) && endKey(one) === startKey(claim))) return [claim];
  const { numbers, suffix } = partsOf(from);
  const line = lineOf(from, Math.max(1, suffix ? numbers.length : Math.min(2, numbers.length - 1)));
  const later: Claim = { ...claim, doubt: 'past_last' };
  return [{ ...claim, status: 'unaffected', to: `${line}.*`, to_inclusive: true }, later];
}

/** The entry's reader leaves what follows a fix as `unknown`. With all statements at hand, `withPatchedLines` decides it. */
function isGuessAtFix(range: Range, siblings: Range[]): boolean {
  if (!range.readable || range.status !== 'unknown' || range.from === null) return false;
  if (range.to === null ? !range.from_inclusive : !isBranch(range.to)) return false;
  return siblings.some((other) => isAffected(other) && other.raw === range.raw && endKey(other) === startKey(range));
}

function defaultOf(
  { default_status, ranges }: Statement,
  enricher: boolean,
  hasInterval: boolean,
): Reading['default_status'] {
  if (default_status === null || default_status === 'unaffected') return default_status;
  // CISA gives every entry a default, and Cisco every list of releases.
  if (enricher && hasInterval) return null;
  const isFullList = ranges.filter((range) => isAffected(range) && isExact(range)).length >= FULL_LIST;
  if (isFullList && (enricher || default_status === 'unknown')) return null;
  return enricher ? 'unknown' : default_status;
}
