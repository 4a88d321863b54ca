import type { Cve, Patch, Reference } from '../../../../shared/contract/feeds/cves/schema.ts';
import { flatMap } from '../../../../shared/flat-map.ts';
import { fixesIn } from '../../../../shared/versions/fixed-versions.ts';
import type { MergedProduct } from './affected.ts';
import type { Evidence } from './evidence.ts';
import { offersWorkaround, readFixProse } from './fix-prose.ts';

/** KEV's other stock phrase, "apply mitigations … or discontinue use", is given whether or not a fix exists. */
const KEV_ORDERS_UPDATE = /^Apply updates per vendor instructions\.?$/i;

const COMMIT_LINKS = [
  /\/(?:commits?|changesets?|rev|stable\/c|linus)\/[\da-f]{7,40}\b/i,
  /\/commit\/?\?(?:[^#]*[&;])?id=[\da-f]{7}/i, // cgit
  /[?;]a=commit(?:diff)?[;&]/, // gitweb
  /\/\+\/[\da-f]{40}(?:%5E%21|\^!)?\/?(?:#|$)/i, // Gitiles
];

/** Advisory series that are published only when an update exists. */
const UPDATE_NOTICES = [
  /\bmicrosoft\.com\/.*\/ms\d\d-\d{3}/i,
  /\boracle\.com\/.*\/(?:java)?cpu(?:jan|feb|apr|jun|jul|oct)/i,
  /\bredhat\.com\/(?:support\/)?errata\/RH[SB]A-/i,
  /\bdebian\.org\/(?:security\/\d{4}\/dsa-|debian-(?:security|lts)-announce\/)/i,
  /\bubuntu\.com\/(?:usn\/|security\/notices\/)usn-|\busn\.ubuntu\.com\/\d/i,
  /\blists\.fedoraproject\.org\/.*package-announce/i,
  /\blists\.opensuse\.org\/.*(?:security-announce|opensuse-updates)/i,
];

type Merged = Pick<Cve, 'description' | 'references'> & { products: MergedProduct[] };

/** Whether a fix exists, and how we know. No sign of a fix is `unknown`: sources rarely say that there is none. */
export function assessPatch(evidence: Evidence, { description, products, references }: Merged): Patch {
  if (evidence.state === 'rejected') return { status: 'unknown', fixed_versions: [], urls: [], basis: [] };
  const { solutions = [], workarounds = [] } = evidence.cvelist ?? {};
  const solution = readFixProse(solutions.join('\n'), 'solution');
  const described = readFixProse(description ?? '', 'description');
  const versions = structuredFixes(products);
  const tagged = references.filter(({ tags }) => tags.includes('patch'));
  const fixIsDoubtful =
    solution.deniesFix || described.deniesFix || evidence.records.some((record) => record.unsupported);
  const commits = fixIsDoubtful ? [] : references.filter(isFixCommit);
  const notices = references.filter(({ url }) => UPDATE_NOTICES.some((pattern) => pattern.test(url)));

  const fixBasis = namesOfTrue({
    fixed_version: versions.length > 0,
    solution: solution.namesFix,
    patch_reference: tagged.length > 0,
    update_notice: notices.length > 0,
    commit: commits.length > 0,
    description: described.namesFix,
  });
  if (fixBasis.length === 0 && !fixIsDoubtful && KEV_ORDERS_UPDATE.test(evidence.kev?.entry.required_action ?? '')) {
    fixBasis.push('kev_action');
  }
  const workaroundBasis = namesOfTrue({
    workaround: offersWorkaround({ workarounds, solutions: solution.namesFix ? [] : solutions, description }),
    mitigation_reference: references.some(({ tags }) => tags.includes('mitigation')),
  });
  return {
    status: fixBasis.length > 0 ? 'available' : workaroundBasis.length > 0 ? 'workaround' : 'unknown',
    fixed_versions: [versions, solution.versions, described.versions].find((list) => list.length > 0) ?? [],
    urls: [...new Set([...tagged, ...commits, ...notices].map(({ url }) => url))],
    basis: [...fixBasis, ...workaroundBasis],
  };
}

/** A commit tagged as an exploit is the reporter's own proof of concept. */
function isFixCommit({ url, tags }: Reference): boolean {
  return COMMIT_LINKS.some((pattern) => pattern.test(url)) && !tags.includes('exploit');
}

/** NVD adds every product that embeds a flawed library, so its versions are used only if there are no others. */
function structuredFixes(products: MergedProduct[]): string[] {
  const isNamed = ({ entry }: MergedProduct): boolean => entry.statements.some(({ source }) => source !== 'nvd');
  const fixesOf = (some: MergedProduct[]): string[] => flatMap(some, ({ readings }) => fixesIn(readings));
  const ownFixes = fixesOf(products.filter(isNamed));
  return [...new Set(ownFixes.length > 0 ? ownFixes : fixesOf(products.filter((product) => !isNamed(product))))];
}

function namesOfTrue(findings: Record<string, boolean>): string[] {
  return Object.keys(findings).filter((name) => findings[name]);
}
