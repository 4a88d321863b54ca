import { rpm } from '../../../shared/versions/schemes/rpm.ts';
import type { PackagePosting } from '../../mirror/indexes/packages/read.ts';
import { STREAMS_BY_MAJOR } from './ecosystems.ts';
import type { Flaw } from './flaws.ts';
import { boundsOf } from './sources.ts';

const EPOCH = /^(\d+):/;
const MODULE = /\.module[+_]/;

export function hasEpoch(version: string | null): boolean {
  return EPOCH.test(version ?? '');
}

/**
 * For a file that drops epochs, against which every fix with one would look later. The epoch is that of the fixes
 * of the same upstream version, else of the package's latest fix.
 */
export function withLikelyEpoch(version: string, postings: PackagePosting[]): string {
  const bounds = postings.flatMap(boundsOf).sort(rpm.compare);
  const same = bounds.filter((bound) => upstreamOf(bound) === upstreamOf(version));
  const epoch = EPOCH.exec(same.at(-1) ?? bounds.at(-1) ?? '')?.[1];
  return epoch && epoch !== '0' ? `${epoch}:${version}` : version;
}

function upstreamOf(version: string): string {
  return version.replace(EPOCH, '').replace(/-[^-]*$/, '');
}

/** A module's package and the plain package of the same name are separate lines. */
export function isOfSameKind(posting: PackagePosting, version: string): boolean {
  return boundsOf(posting).every((bound) => MODULE.test(bound) === MODULE.test(version));
}

/**
 * Advisories do not name a module's stream, so the version's leading numbers stand for it. A flaw that has a fix in
 * the installed stream is decided by that fix. One that has fixes only in later streams is in doubt.
 */
export function withinStream(flaw: Flaw, name: string, version: string, postings: PackagePosting[]): Flaw[] {
  if (!MODULE.test(version)) return [flaw];
  const streamOf = (text: string): string =>
    upstreamOf(text)
      .split('.', STREAMS_BY_MAJOR.test(name) ? 1 : 2)
      .join('.');
  const isInStream = (posting: PackagePosting): boolean =>
    boundsOf(posting).some((bound) => streamOf(bound) === streamOf(version));
  const [first, ...others] = flaw.hits.filter(({ posting }) => isInStream(posting));
  if (first) return [{ ...flaw, hits: [first, ...others] }];
  if (postings.some((posting) => isAbout(posting, flaw) && isInStream(posting))) return [];
  return [{ ...flaw, hits: flaw.hits.map((hit) => ({ ...hit, doubt: 'undecided' })) as Flaw['hits'] }];
}

/** `9.2` for a build in that minor release's line, such as `3.0.7-18.el9_2`. */
export function minorReleaseOf(version: string): string | undefined {
  return /\.el(\d+_\d+)/.exec(version)?.[1]?.replace('_', '.');
}

export function isAbout(posting: PackagePosting, { id }: Flaw): boolean {
  return posting.id === id || posting.advisory().cves.includes(id);
}
