import { flatMap } from '../flat-map.ts';
import { compareText } from '../text.ts';
import { type Claim, isAffected, isExact, isUnbounded, type Reading } from './claims.ts';
import { lineOf, partsOf, sharedDepth } from './numbers.ts';
import { sortKey } from './schemes/sort-key.ts';
import { contains, endingAt, endKey, isBranch, isEmpty, type Span, startingAt, startKey } from './span.ts';

/** Where a source says that the flaw ends. `after` is set when `version` is the last affected one, not the fix. */
type End = { version: string; after: boolean; key: string; claim: Claim; reading: Reading };

/** The versions that a fix patches, or may patch. `line` is null for the newest fix, which patches all later ones. */
type Patch = { end: End; line: string | null; claim: Claim };

/** Ends are compared with every range, and no product keeps more lines than this. */
const MAX_ENDS = 64;
const MAJOR_AND_MINOR = 2;

/**
 * A fix patches its own release line, even inside a range that runs on to a later line's fix. This cuts each patched
 * line out of such ranges, whichever statement has them, and out of a default of `affected` or `unknown`.
 */
export function withPatchedLines(readings: Reading[]): Reading[] {
  if (readings.every(hasNothingToCut)) return readings;
  const patches = flatMap(bySpeaker(readings), (group) => patchesOf(endsOf(group)).map(belowNextAffected));
  if (patches.length === 0) return readings;
  return readings.map((reading) => {
    const cut = new Set<Patch>();
    const ranges: Claim[] = [];
    for (const range of reading.ranges) {
      let pieces = [range];
      for (const patch of isAffected(range) && !isExact(range) ? patches : []) {
        if (!liesInside(patch, range, reading)) continue;
        cut.add(isContested(patch, range) ? disputed(patch) : patch);
        pieces = flatMap(pieces, (piece) => without(piece, patch.claim));
      }
      ranges.push(...pieces);
    }
    const added = [...cut, ...patches.filter((patch) => overridesDefault(patch, reading))].map(({ claim }) => claim);
    const isSure = ({ status }: Claim): boolean => status === 'unaffected';
    return { ...reading, ranges: [...ranges, ...added.filter(isSure), ...added.filter((claim) => !isSure(claim))] };
  });
}

/** Most products have one closed range, or single versions; this spares an import the work for them. */
function hasNothingToCut({ default_status, ranges }: Reading, at: number, all: Reading[]): boolean {
  const isPlain = default_status === null || default_status === 'unaffected';
  if (ranges.every((range) => !range.readable || (isExact(range) && isAffected(range)))) return true;
  const isAlone = ranges.length === 1 && all.every((other, index) => index === at || other.ranges.length === 0);
  return isPlain && isAlone && ranges[0]?.to !== null;
}

/** Two sources that end a range at different versions disagree. Only one source's several ends are several lines. */
function bySpeaker(readings: Reading[]): Reading[][] {
  const groups = new Map<string, Reading[]>();
  for (const reading of readings) {
    const speaker = reading.enricher ? reading.statement.source : '';
    if (!groups.get(speaker)?.push(reading)) groups.set(speaker, [reading]);
  }
  return [...groups.values()];
}

function endsOf(readings: Reading[]): End[] {
  const ends: End[] = [];
  const starts = new Set<string>();
  for (const reading of readings) {
    for (const claim of reading.ranges) {
      const end = endOf(claim, reading);
      if (end) ends.push(end);
      if (isAffected(claim)) starts.add(startKey(claim));
    }
  }
  // Of two ends at one place, a named fix says more than "up to".
  ends.sort((a, b) => compareText(a.key, b.key) || compareText(a.version, b.version));
  const distinct = ends.filter(({ key }, at) => key !== ends[at - 1]?.key && !starts.has(key));
  // "Up to 2.0.6" adds nothing to "fixed in 2.0.7".
  const named = distinct.filter((end, at) => !end.after || !isNamedBy(end, distinct[at + 1]));
  return named.length > MAX_ENDS ? [] : named;
}

function endOf(claim: Claim, reading: Reading): End | null {
  const { from, to } = claim;
  if (isAffected(claim) && to !== null && !isBranch(to) && !isExact(claim)) {
    return { version: to, after: claim.to_inclusive, key: endKey(claim), claim, reading };
  }
  if (!claim.readable || claim.status !== 'unaffected' || from === null || isBranch(from)) return null;
  // A safe range below every affected version predates the flaw.
  const key = startKey(claim);
  const followsFlaw = reading.ranges.some((range) => isAffected(range) && startKey(range) < key);
  return followsFlaw ? { version: from, after: !claim.from_inclusive, key, claim, reading } : null;
}

function isNamedBy(last: End, next: End | undefined): boolean {
  if (!next || next.after || next.claim.status !== 'unaffected') return false;
  return sharedDepth(last.version, next.version) >= Math.max(1, partsOf(last.version).numbers.length - 1);
}

function patchesOf(ends: End[]): Patch[] {
  return flatMap(ends, (end, at): Patch[] => {
    const [previous, next] = [ends[at - 1], ends[at + 1]];
    const onwards = startingAt(end.version, !end.after);
    if (!next) return end.after ? [] : [{ end, line: null, claim: claimOf(end, onwards) }];
    const shared = [previous, next].map((other) => (other ? sharedDepth(end.version, other.version) : 0));
    const depth = Math.max(MAJOR_AND_MINOR, (shared[1] ?? 0) + 1);
    const restOf = (line: string, isSure: boolean): Patch => {
      const claim = claimOf(end, endingAt(`${line}.*`, true, onwards));
      return { end, line, claim: isSure ? claim : { ...claim, status: 'unknown', doubt: 'rest_of_line' } };
    };
    const patches: Patch[] = [];
    // "Up to 2.0.6" names no fix. Beside one end of another major version, it may be the last release of another edition.
    const isOfLine = !end.after || ends.length > 2 || Math.max(...shared) > 0;
    if (isBackport(end, depth)) patches.push(restOf(lineOf(end.version, depth), isOfLine));
    else if (Math.max(...shared) === 0 && isBackport(end, 1)) patches.push(restOf(lineOf(end.version, 1), false));
    return patches;
  });
}

/** A version that the same statement lists above a fix shows that the fix was not the end. */
function belowNextAffected(patch: Patch): Patch {
  let { claim } = patch;
  for (const range of patch.end.reading.ranges) {
    if (isAffected(range) && isExact(range) && contains(claim, startKey(range)))
      claim = { ...claim, ...endingAt(range.from, false, claim) };
  }
  return { ...patch, claim };
}

/** A backport comes after its line's first release: 7.0.73 does, 7.1.0 does not. */
function isBackport({ version, after }: End, depth: number): boolean {
  const { numbers, suffix } = partsOf(version);
  if (numbers.length === 0 || (after && numbers.length <= depth && suffix === '')) return false;
  return after || sortKey(version) > sortKey(lineOf(version, depth));
}

function claimOf({ claim }: End, span: Span): Claim {
  return { ...claim, ...span, status: 'unaffected' };
}

/** Whether the range starts below the fix and runs on past the fix's line. */
function liesInside({ end, line, claim }: Patch, range: Claim, reading: Reading): boolean {
  if (startKey(range) >= end.key) return false;
  if (line === null) return range.to === null;
  if (end.reading === reading && range.from === null && end.claim.from === null && listsModels(reading)) return false;
  return endKey(range) > endKey(claim) && !listsDevices(reading);
}

/** The reader of a publisher's entry marks the lines that it finds. If it marked none, the ends are of several models. */
function listsModels({ enricher, statement }: Reading): boolean {
  return !enricher && statement.ranges.every(({ status }) => status === 'affected');
}

/** Each device has its own numbering, so the fix for one may be an affected version of another. */
function listsDevices({ enricher, statement }: Reading): boolean {
  return !enricher && /bios|firmware/i.test(statement.product ?? '');
}

/** "All versions" beside a fix may be another edition or platform, which has none. */
function isContested({ claim }: Patch, range: Claim): boolean {
  return claim.status === 'unaffected' && isUnbounded(range);
}

function disputed(patch: Patch): Patch {
  return { ...patch, claim: { ...patch.claim, status: 'unknown', doubt: 'disputed' } };
}

/** A default says nothing of versions that its own source has fixed. */
function overridesDefault({ end, line }: Patch, reading: Reading): boolean {
  const { default_status, ranges } = reading;
  const isOwn = end.reading === reading || (!end.reading.enricher && !reading.enricher);
  if (!isOwn || !ranges.some(isAffected)) return false;
  const unreadable = ranges.filter(({ readable }) => !readable);
  if (unreadable.length === 0) return default_status === 'affected' || default_status === 'unknown';
  return line !== null && end.reading === reading && !unreadable.some(({ raw }) => raw.includes(line));
}

function without(range: Claim, hole: Span): Claim[] {
  if (endKey(range) <= startKey(hole) || startKey(range) >= endKey(hole)) return [range];
  const below = { ...range, to: hole.from, to_inclusive: !hole.from_inclusive };
  const above = { ...range, from: hole.to, from_inclusive: !hole.to_inclusive };
  return [below, ...(hole.to === null ? [] : [above])].filter((piece) => !isEmpty(piece));
}
