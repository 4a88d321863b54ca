import { type Cve, SEVERITIES } from '../../../shared/contract/feeds/cves/schema.ts';
import { compareText, sortedUnique } from '../../../shared/text.ts';
import type { Scheme } from '../../../shared/versions/schemes/scheme.ts';
import { getOrInsert } from '../../get-or-insert.ts';
import type { PackagePosting } from '../../mirror/indexes/packages/read.ts';
import type { Headline } from '../../mirror/indexes/products/format.ts';
import { compareUrgency } from '../findings.ts';
import type { Finding, UnknownReason } from '../types.ts';
import type { Hit } from './evaluate.ts';

export type PostingHit = Hit & { posting: PackagePosting };

/** The advisories that hold a version for one flaw. `id` is the CVE, else an advisory's id. */
export interface Flaw {
  id: string;
  hits: [PostingHit, ...PostingHit[]];
}

const UNIMPORTANT = new Set(['unimportant', 'negligible', 'unmaintained', 'notice']);
const WHY: Partial<Record<UnknownReason, string>> = {
  unreadable_version: 'The installed version is not a release that can be compared with others.',
  no_ranges: 'The advisory does not say which versions are affected.',
  unreadable_range: "The advisory's versions cannot be compared with the installed one.",
  undecided: 'The advisory is about an earlier version or another stream, and does not clear this one.',
};

/** A bulletin that fixes several CVEs is in the flaw of each. Aliases join only advisories that name no CVE. */
export function groupByFlaw(hits: PostingHit[]): Flaw[] {
  const byId = new Map<string, PostingHit[]>();
  const add = (id: string, hit: PostingHit): unknown => getOrInsert(byId, id, () => []).push(hit);
  const sorted = hits.toSorted((a, b) => compareText(a.posting.id, b.posting.id));
  for (const hit of sorted) for (const cve of hit.posting.advisory().cves) add(cve, hit);
  for (const hit of sorted.filter(({ posting }) => posting.advisory().cves.length === 0)) {
    const joined = [...byId].find(([, others]) => others.some(({ posting }) => areAliases(posting, hit.posting)));
    add(joined?.[0] ?? hit.posting.id, hit);
  }
  return [...byId].map(([id, all]) => ({ id, hits: all as Flaw['hits'] }));
}

function areAliases(a: PackagePosting, b: PackagePosting): boolean {
  const others = [b.id, ...b.advisory().aliases];
  return [a.id, ...a.advisory().aliases].some((id) => others.includes(id));
}

/** The latest of the fixes, as some advisories record that an earlier one was incomplete. */
export function latestFix(hits: Hit[], scheme: Scheme): string | null {
  const fixes = hits.flatMap(({ doubt, fixed }) => (doubt === null && fixed ? fixed : []));
  return fixes.sort(scheme.compare).at(-1) ?? null;
}

/** `cve` is the flaw's record, if the mirror has one. */
export function findingOf({ id, hits }: Flaw, scheme: Scheme, cve: Headline | null): Finding {
  const fixed = latestFix(hits, scheme);
  const sure = hits.filter(({ doubt }) => doubt === null);
  const { posting, doubt, range } = sure.find((hit) => hit.fixed === fixed) ?? hits[0];
  const advisories = hits.map((hit) => hit.posting.advisory());
  const malicious = advisories.some((advisory) => advisory.malicious);
  const isNotice = hits.every((hit) => hit.posting.entry.informational && isUnimportant(hit));
  return {
    id,
    status: doubt ? 'unknown' : 'affected',
    reason: doubt,
    why: (doubt && WHY[doubt]) ?? null,
    range,
    source: 'osv',
    vendor: null,
    product: posting.name,
    version_range: posting.entry.versionRange,
    fixed_version: fixed,
    ...ratingOf(hits, cve, malicious),
    kev: cve?.kev ?? false,
    epss: cve?.epss ?? null,
    exploit: cve?.exploit ?? false,
    ransomware: cve?.ransomware ?? false,
    gangs: cve?.gangs ?? [],
    title: cve?.title ?? advisories.toSorted((a, b) => a.cves.length - b.cves.length)[0]?.summary ?? null,
    advisories: sortedUnique(hits.map((hit) => hit.posting.id)),
    malicious,
    unimportant: isNotice || hits.some((hit) => !hit.posting.entry.informational && isUnimportant(hit)),
    no_fix: !malicious && !isNotice && sure.length > 0 && sure.every((hit) => hit.range?.to === null),
  };
}

function isUnimportant({ posting: { entry } }: PostingHit): boolean {
  return UNIMPORTANT.has(entry.urgency ?? entry.informational ?? '');
}

/** The CVE's own rating, else the highest of the advisories that are about the fewest flaws. */
function ratingOf(hits: PostingHit[], cve: Headline | null, malicious: boolean): Pick<Cve, 'severity' | 'cvss'> {
  const [best] = hits
    .map(({ posting }) => ({ ...posting.advisory(), severity: posting.entry.severity ?? posting.advisory().severity }))
    .filter(({ severity }) => severity !== 'UNKNOWN')
    .sort(
      (a, b) =>
        Number(a.cves.length > 1) - Number(b.cves.length > 1) ||
        SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity),
    );
  const rated = cve && cve.severity !== 'UNKNOWN' ? cve : best;
  return { severity: malicious ? 'CRITICAL' : (rated?.severity ?? 'UNKNOWN'), cvss: rated?.cvss ?? null };
}

/** Malware comes before all else, and what is unimportant after the other sure findings. */
export function comparePackageUrgency(a: Finding, b: Finding): number {
  const rank = ({ status, malicious, unimportant }: Finding): number =>
    status === 'affected' ? (malicious ? 0 : unimportant ? 2 : 1) : 3;
  return rank(a) - rank(b) || compareUrgency(a, b);
}
