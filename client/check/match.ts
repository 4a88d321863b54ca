import { words } from '../../shared/names/fold.ts';
import { readDisplayName } from '../../shared/names/installed/display-name.ts';
import { createMappingFinder } from '../../shared/names/installed/find-mapping.ts';
import { numbersOf } from '../../shared/names/installed/installed-version.ts';
import { MAPPINGS, type Mapping, type MappingInput } from '../../shared/names/installed/mappings.ts';
import type { ProductName } from '../../shared/names/products/identify.ts';
import { isPlaceholder } from '../../shared/names/products/placeholder.ts';
import { getOrInsert } from '../get-or-insert.ts';
import type { ProductIndex } from '../mirror/indexes/products/read.ts';
import { openCatalogue } from './catalogue.ts';
import { type EntryGroup, entryGroupsOf, type Groups } from './entry-groups.ts';
import { compareUrgency, findingsFor, upgradeFor } from './findings.ts';
import { matchCpe } from './matchers/cpe.ts';
import type { Identity } from './matchers/identity.ts';
import { matchName } from './matchers/name.ts';
import { matchPackage } from './matchers/purl.ts';
import { withKin, withUnowned } from './matchers/variants.ts';
import {
  countNames,
  createSimilarNames,
  familyMembers,
  likeliestMembers,
  MAX_NEAR_NAMES,
  underOtherVendors,
} from './names.ts';
import type { Subject } from './read-row.ts';
import { readVersion, type VersionReading } from './read-version.ts';
import type { CatalogueName, CheckResult, Finding, UnknownReason } from './types.ts';

export type Match = Pick<
  CheckResult,
  'known' | 'note' | 'matched' | 'near' | 'findings' | 'read_as' | 'upgrade_to' | 'suggested_name'
>;

type Records = Groups & { matched: CatalogueName[]; findings: Map<string, Finding[]>; majors?: Set<number> };

const MAX_RECORDS_HELD = 6000;

export const BACKPORTS = "Upstream's versions were compared, so the distribution's backports were not seen.";
const DOUBTS = {
  other_numbering: "The installed version is not in the numbering of the product's records.",
  no_patch_level: 'The installed version names a release, but not how far it has been patched.',
  uncertain_product: 'The record may be about another edition, release or platform of the product.',
} satisfies Partial<Record<UnknownReason, string>>;

/**
 * Decides which product and version a row means, and checks them. The user's `names` come before the curated ones.
 * Ask in order of name: parsed records are dropped between two products, once there are many.
 */
export function createMatcher(index: ProductIndex, names: Mapping[] = []): (subject: Subject) => Match {
  const catalogue = openCatalogue(index);
  const context = { catalogue, mappings: createMappingFinder([...names, ...MAPPINGS]) };
  const similarNames = createSimilarNames(index);
  const misses = new Map<string, Match>();
  const records = new Map<Mapping | undefined, Map<string, Records>>();
  const recordsHeld = new Map<string, number>();
  let lastProduct = '';

  function identify(subject: Subject): Identity | null {
    const { cpe, package: pkg, version, hasProgramName } = subject;
    const found =
      (cpe && matchCpe(context, cpe, version)) ??
      (pkg && matchPackage(context, pkg, version)) ??
      (hasProgramName ? matchName(context, subject) : null);
    const [first] = found?.own ?? [];
    if (!found || !first || pkg || found.mapping?.also || found.mapping?.wider) return found;
    const profile = { ...first.profile, platform: found.platform ?? first.profile.platform };
    const named = withUnowned(catalogue, found, profile, version);
    return found.mapping ? named : withKin(catalogue, named);
  }

  function recordsOf(identity: Identity, line?: string): Records {
    const { own, wider, doubtful, others, platform, runsOn, mapping } = identity;
    const keys = [own, wider, doubtful, others].map((products) => products.map(({ key }) => key));
    const ofMapping = getOrInsert(records, mapping, () => new Map<string, Records>());
    return getOrInsert(ofMapping, JSON.stringify([keys, platform, runsOn?.source, line]), () => {
      const groups = entryGroupsOf(index, catalogue, identity, line);
      const matched = namesIn(groups.sure);
      for (const { vendor, product, cve_count } of matched) recordsHeld.set(`${vendor}\n${product}`, cve_count);
      return { ...groups, matched, findings: new Map() };
    });
  }

  function majorsOf(identity: Identity | null): Set<number> {
    if (!identity) return new Set();
    const found = recordsOf(identity);
    found.majors ??= majorsIn(found.sure);
    return found.majors;
  }

  function match(subject: Subject): Match {
    const identity = identify(subject);
    const numbering = identity?.mapping?.versions;
    const reading = readVersion(subject, numbering, () => majorsOf(identity));
    const found = identity && recordsOf(identity, numbering?.line?.exec(reading.version ?? '')?.[0]);
    if (!identity || !found?.matched[0]) {
      const key = JSON.stringify([subject.vendor, subject.product, subject.package, releaseOf(subject)]);
      return getOrInsert(misses, key, () => miss(subject, found ? namesIn(found.doubtful) : []));
    }
    const { matched } = found;
    const findings = getOrInsert(found.findings, JSON.stringify(reading), () => findingsOf(index, found, reading));
    const mayBeBackported = subject.package?.isDistribution && findings.length > 0;
    const { vendor, product } = identity.mapping ?? found.matched[0];
    const isAmbiguous = identity.note !== undefined && !identity.mapping;
    return {
      known: true,
      note:
        [identity.note, isAmbiguous && useOneOf(matched), mayBeBackported && BACKPORTS].filter(Boolean).join(' ') ||
        null,
      matched,
      near: isAmbiguous ? matched.slice(0, MAX_NEAR_NAMES) : [],
      read_as: { vendor, product, version: reading.version },
      findings: identity.sure ? findings : findings.map(asUncertain),
      upgrade_to: identity.sure && findings[0]?.status === 'affected' ? upgradeFor(found.sure, reading.version) : null,
    };
  }

  function miss(subject: Subject, variants: CatalogueName[]): Match {
    const { vendor, package: pkg } = subject;
    if (!namesProduct(subject)) {
      return notKnown(subject, 'The row names no product, and has no CPE or purl that can be read.', []);
    }
    const name = { vendor, product: readDisplayName(subject.product).names.at(-1) ?? subject.product };
    if (pkg && !subject.hasProgramName) {
      const note = 'No product of the catalogue is surely this package; one of the same name may be another.';
      return notKnown(subject, note, underOtherVendors(index, name));
    }
    const members = variants.length > 0 ? variants : familyMembers(index, name);
    if (members.length > 0) {
      const likely = likeliestMembers(members, name.product, releaseOf(subject));
      const advice = likely.length > 0 ? useOneOf(likely) : 'Name its release or edition.';
      return notKnown(subject, `${name.product} is a family of products. ${advice}`, likely);
    }
    const others = vendor ? underOtherVendors(index, name) : [];
    if (others.length > 0) {
      return notKnown(
        subject,
        `The catalogue has ${name.product}, but not from ${vendor}. ${useOneOf(others)}`,
        others,
      );
    }
    return notKnown(subject, 'The catalogue has no product of this name.', similarNames(name));
  }

  return (subject) => {
    if (
      subject.product !== lastProduct &&
      [...recordsHeld.values()].reduce((sum, one) => sum + one, 0) > MAX_RECORDS_HELD
    ) {
      records.clear();
      recordsHeld.clear();
      catalogue.forgetRecords();
    }
    lastProduct = subject.product;
    return match(subject);
  };
}

function findingsOf(index: ProductIndex, { sure, doubtful }: Groups, reading: VersionReading): Finding[] {
  const { version, isForeign, highest, isRelease } = reading;
  if (isForeign) return findingsFor(index, sure, null).map((one) => inDoubt(one, 'other_numbering'));
  let findings = findingsFor(index, sure, version);
  if (isRelease) findings = findings.map((one) => (one.status === 'affected' ? inDoubt(one, 'no_patch_level') : one));
  if (highest) {
    const whenPatched = new Map(findingsFor(index, sure, highest).map((one) => [one.id, one]));
    const unpatched = findings.map((one) =>
      whenPatched.get(one.id)?.status === one.status ? one : inDoubt(one, 'no_patch_level'),
    );
    for (const { id } of findings) whenPatched.delete(id);
    findings = [...unpatched, ...[...whenPatched.values()].map((one) => inDoubt(one, 'no_patch_level'))];
  }
  const uncertain = findingsFor(index, doubtful, version).map(asUncertain);
  return uncertain.length > 0 || isRelease || highest ? [...findings, ...uncertain].sort(compareUrgency) : findings;
}

function asUncertain(finding: Finding): Finding {
  return finding.status === 'affected' ? inDoubt(finding, 'uncertain_product') : finding;
}

function inDoubt(finding: Finding, reason: keyof typeof DOUBTS): Finding {
  return { ...finding, status: 'unknown', reason, why: DOUBTS[reason], fixed_version: null };
}

function majorsIn(groups: EntryGroup[]): Set<number> {
  const ranges = groups.flatMap(({ entries }) =>
    entries.flatMap(({ statements }) => statements.flatMap((one) => one.ranges)),
  );
  return new Set(ranges.flatMap(({ to }) => (to ? numbersOf(to).slice(0, 1) : [])));
}

function namesIn(groups: EntryGroup[]): CatalogueName[] {
  const named = new Map<string, ProductName & { ids: string[] }>();
  for (const { entries, records } of groups) {
    for (const { vendor, product } of entries) {
      const { ids } = getOrInsert(named, `${vendor}\n${product}`, () => ({ vendor, product, ids: [] }));
      for (const { id } of records) ids.push(id);
    }
  }
  return countNames([...named.values()]);
}

/** The start of a version may be part of a member's name: Windows, 10. */
function releaseOf({ version }: Subject): string {
  return words(version ?? '')[0] ?? '';
}

function namesProduct({ product }: Subject): boolean {
  return !isPlaceholder(product) && !/^(?:pkg|cpe):/.test(product);
}

function notKnown(subject: Subject, note: string, near: CatalogueName[]): Match {
  const suggested = namesProduct(subject) && {
    suggested_name: suggestion(subject, near[0] ?? { vendor: '', product: '' }),
  };
  return { known: false, note, matched: [], near: near.slice(0, MAX_NEAR_NAMES), ...suggested, findings: [] };
}

/** The line of a names file that would make the row mean this product. */
function suggestion({ vendor, product, package: pkg, hasProgramName }: Subject, meant: ProductName): string {
  const target = { vendor: meant.vendor, product: meant.product };
  const name = readDisplayName(product).names.at(-1) ?? product;
  const row =
    pkg && !hasProgramName ? { packages: pkg.ids.slice(0, 1) } : { names: [name], publishers: [vendor ?? '*'] };
  return JSON.stringify({ ...target, ...row } satisfies MappingInput);
}

function useOneOf(names: CatalogueName[]): string {
  const examples = names.slice(0, 3).map(({ vendor, product }) => (vendor ? `${vendor} / ${product}` : product));
  return `Use a name such as ${examples.join('; ')}.`;
}
