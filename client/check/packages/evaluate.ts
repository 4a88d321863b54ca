import type { Range } from '../../../shared/contract/feeds/cves/schema.ts';
import type { PackageEvent } from '../../../shared/contract/feeds/package-advisories/schema.ts';
import { namesCommit } from '../../../shared/versions/installed/numbering.ts';
import { isReadableVersion } from '../../../shared/versions/schemes/generic.ts';
import type { Scheme } from '../../../shared/versions/schemes/scheme.ts';
import type { StoredEntry } from '../../mirror/indexes/packages/write.ts';
import type { UnknownReason } from '../types.ts';

/** How an advisory's entry holds a version. */
export interface Hit {
  /** Null when the version is affected for sure. */
  doubt: UnknownReason | null;
  range: Range | null;
  fixed: string | null;
}

/** Applies the evaluation rules of the OSV schema. Null when the version is not affected. */
export function evaluate(entry: StoredEntry, version: string, scheme: Scheme): Hit | null {
  const isListed = entry.versions.includes(version);
  const listed: Hit = { doubt: null, range: rangeOf(version, { last_affected: version }), fixed: null };
  if (!scheme.isReadable(version)) return isListed ? listed : doubtful('unreadable_version');

  const ordered = entry.ranges.filter(({ type }) => type !== 'GIT');
  const hits = ordered.flatMap(({ events }) => evaluateEvents(events, version, scheme) ?? []);
  const hit = hits.find(({ doubt }) => doubt === null);
  if (hit) return isListed || !isPastLastKnown(entry, hit, version, scheme) ? hit : { ...hit, doubt: 'undecided' };
  if (isListed || entry.versions.some((one) => scheme.isReadable(one) && scheme.compare(one, version) === 0))
    return listed;
  if (ordered.length > 0 || entry.versions.length > 0) return hits[0] ?? null;
  return doubtful(entry.ranges.length > 0 ? 'unreadable_range' : 'no_ranges');
}

export function doubtful(doubt: UnknownReason): Hit {
  return { doubt, range: null, fixed: null };
}

/** Whether the entry holds whatever version is installed, as most reports of malware do. */
export function holdsAllVersions({ versionRange }: StoredEntry): boolean {
  return versionRange === '*';
}

export function boundOf({ introduced, fixed, last_affected, limit }: PackageEvent): string {
  return introduced ?? fixed ?? last_affected ?? limit ?? '';
}

function evaluateEvents(events: PackageEvent[], version: string, scheme: Scheme): Hit | null {
  const limits = events.flatMap(({ limit }) => limit ?? []);
  if (limits.length > 0 && !limits.some((limit) => limit === '*' || scheme.compare(version, limit) < 0)) return null;
  const bounds = events.filter(({ limit }) => limit === undefined);
  if (!bounds.map(boundOf).every((bound) => scheme.isReadable(bound) || isReadableVersion(bound)))
    return doubtful('unreadable_range');

  const compare = (a: string, b: string): number =>
    a === '0' || b === '0' ? Number(a !== '0') - Number(b !== '0') : scheme.compare(a, b);
  let from: string | undefined;
  for (const event of bounds.toSorted((a, b) => compare(boundOf(a), boundOf(b)))) {
    const order = boundOf(event) === '0' ? 1 : scheme.compare(version, boundOf(event));
    const isReached = event.last_affected === undefined ? order >= 0 : order > 0;
    if (isReached) from = event.introduced === undefined ? undefined : (from ?? event.introduced);
    else if (from === undefined) return mayFollow(version, event) ? doubtful('other_numbering') : null;
    else if (event.introduced === undefined)
      return { doubt: null, range: rangeOf(from, event), fixed: event.fixed ?? null };
  }
  return from === undefined ? null : { doubt: null, range: rangeOf(from, {}), fixed: null };
}

/** Go's `v0.0.0-…` sorts before every release, but its commit may come after the one that brought the flaw. */
function mayFollow(version: string, { introduced }: PackageEvent): boolean {
  return introduced !== undefined && namesCommit(version) && !namesCommit(introduced);
}

/** GitHub leaves a range open when the fix was not published in the registry, and gives its end apart. */
function isPastLastKnown(entry: StoredEntry, { range }: Hit, version: string, scheme: Scheme): boolean {
  const [, orEqual, bound] = /^<(=?)\s*(\S+)$/.exec(entry.last_known_affected ?? '') ?? [];
  return bound !== undefined && range?.to === null && scheme.compare(version, bound) >= (orEqual ? 1 : 0);
}

function rangeOf(introduced: string, { fixed, last_affected }: PackageEvent): Range {
  const [from, to] = [introduced === '0' ? null : introduced, fixed ?? last_affected ?? null];
  const bounds = from === to ? [from && `=${from}`] : [from && `>=${from}`, to && `${fixed ? '<' : '<='}${to}`];
  return {
    status: 'affected',
    from,
    from_inclusive: from !== null,
    to,
    to_inclusive: last_affected !== undefined,
    readable: true,
    raw: bounds.filter(Boolean).join(' ') || '*',
  };
}
