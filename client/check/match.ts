import type { AffectedEntry } from '../../shared/contract/cve.ts';
import type { ProductName } from '../../shared/names/identify.ts';
import { resolveVendor } from '../../shared/names/resolve.ts';
import { type Catalogue, type Hit, remembered } from './catalogue.ts';
import { countNames, createSimilarNames, familyMembers, MAX_NEAR_NAMES, underOtherVendors } from './names.ts';
import type { Search } from './read-row.ts';
import type { CatalogueName, CheckResult } from './types.ts';

/** What some records say of a product. Records that say the same share one claim. */
export interface Claim {
  entries: [AffectedEntry, ...AffectedEntry[]];
  records: Hit[];
}

export type Match = Pick<CheckResult, 'known' | 'note' | 'matched' | 'near'> & { claims: Claim[] };

/** Finds a row's product in the catalogue, whatever its version. */
export function createMatcher(catalogue: Catalogue): (searches: Search[]) => Match {
  const matches = new Map<string, Match>();
  const similarNames = createSimilarNames(catalogue);

  function match(searches: Search[]): Match {
    for (const { name, terms } of searches) {
      const claims = claimsOf(catalogue.find(terms).flatMap(catalogue.hits));
      if (claims.length > 0) return known(name, claims, familyMembers(catalogue, name));
    }
    const name = searches.findLast(({ terms }) => terms.length > 0)?.name;
    if (!name) return notKnown('The row names no product, and has no CPE or purl that can be read.', []);
    const members = familyMembers(catalogue, name);
    if (members.length > 0) return notKnown(`${name.product} is a family of products. ${useOneOf(members)}`, members);
    const others = name.vendor ? underOtherVendors(catalogue, name) : [];
    if (others.length > 0) {
      return notKnown(`The catalogue has ${name.product}, but not from ${name.vendor}. ${useOneOf(others)}`, others);
    }
    return notKnown('The catalogue has no product of this name.', similarNames(name));
  }

  return (searches) => remembered(matches, JSON.stringify(searches), () => match(searches));
}

/** An entry's own name goes first: a statement such as "FortiOS and FortiProxy" sits in both products' entries. */
function claimsOf(hits: Hit[]): Claim[] {
  const byRecord = new Map<string, Hit[]>();
  for (const hit of hits) remembered(byRecord, hit.id, () => []).push(hit);
  const claims = new Map<unknown, Claim>();
  for (const all of byRecord.values()) {
    const chosen = all.some(({ own }) => own) ? all.filter(({ own }) => own) : all;
    const entries = [...new Set(chosen.map((hit) => hit.entry()))] as Claim['entries'];
    const claim = remembered(claims, entries.length === 1 ? entries[0] : entries, () => ({ entries, records: [] }));
    claim.records.push(all[0] as Hit);
  }
  return [...claims.values()];
}

function known(name: ProductName, claims: Claim[], members: CatalogueName[]): Match {
  const matched = countNames(
    claims.flatMap(({ entries, records }) =>
      entries.map(({ vendor, product }) => ({ vendor, product, ids: records.map(({ id }) => id) })),
    ),
  );
  const found = { known: true, matched, claims };
  const vendors = new Set(matched.flatMap(({ vendor }) => resolveVendor(vendor ?? '')?.key ?? []));
  if (!resolveVendor(name.vendor ?? '') && vendors.size > 1) {
    const note = `The row has no vendor, and ${vendors.size} have a product of this name; all were checked. ${useOneOf(matched)}`;
    return { ...found, note, near: matched.slice(0, MAX_NEAR_NAMES) };
  }
  if (cveCount(members) > cveCount(matched)) {
    const note = `Most records name a member of the ${name.product} family, and were not checked. ${useOneOf(members)}`;
    return { ...found, note, near: members.slice(0, MAX_NEAR_NAMES) };
  }
  return { ...found, note: null, near: [] };
}

function notKnown(note: string, near: CatalogueName[]): Match {
  return { known: false, note, matched: [], near: near.slice(0, MAX_NEAR_NAMES), claims: [] };
}

function cveCount(names: CatalogueName[]): number {
  return names.reduce((sum, name) => sum + name.cve_count, 0);
}

function useOneOf(names: CatalogueName[]): string {
  const examples = names.slice(0, 3).map(({ vendor, product }) => (vendor ? `${vendor} / ${product}` : product));
  return `Use a name such as ${examples.join('; ')}.`;
}
