import { letters, words } from '../../shared/names/fold.ts';
import { identifyProducts, type ProductName } from '../../shared/names/products/identify.ts';
import { vendorKeyOf } from '../../shared/names/products/resolve.ts';
import { productKey, tidy } from '../../shared/names/products/spelling.ts';
import { exactQueryTerms, queryTerms } from '../../shared/names/products/terms.ts';
import { compareText } from '../../shared/text.ts';
import { getOrInsert } from '../get-or-insert.ts';
import type { ProductIndex, Spelling } from '../mirror/indexes/products/read.ts';
import type { CatalogueName } from './types.ts';

export const MAX_NEAR_NAMES = 8;
const MIN_SIMILARITY = 0.55;
const SAME_VENDOR_BONUS = 0.15;
const PREFIX_LENGTH = 4;
const TERMS_PER_PREFIX = 60;

type Candidate = { name: ProductName; ownCount: number; pairs: Set<string> };

/** The distinct products behind these spellings, those with most CVEs first. */
function namesOf(index: ProductIndex, spellings: Spelling[]): CatalogueName[] {
  const ownIds = (spelling: Spelling): string[] => index.postings(spelling).flatMap(({ own, id }) => (own ? id : []));
  return countNames(
    spellings.flatMap((one) => (one.name && one.ownCount > 0 ? { ...one.name, ids: ownIds(one) } : [])),
  );
}

export function countNames(named: (ProductName & { ids: string[] })[]): CatalogueName[] {
  const groups = new Map<string, ProductName & { ids: Set<string> }>();
  for (const { vendor, product, ids } of named.toSorted((a, b) => b.ids.length - a.ids.length)) {
    if (ids.length === 0) continue;
    const key = identifyProducts({ vendor, product })[0]?.key ?? product;
    const group = getOrInsert(groups, key, () => ({ vendor, product, ids: new Set<string>() }));
    for (const id of ids) group.ids.add(id);
  }
  return [...groups.values()]
    .map(({ vendor, product, ids }) => ({ vendor, product, cve_count: ids.size }))
    .sort((a, b) => b.cve_count - a.cve_count || compareText(a.product, b.product));
}

/** The members of the family that the name stands for, if it is one. */
export function familyMembers(index: ProductIndex, { vendor, product }: ProductName): CatalogueName[] {
  const filter = { vendor: vendor ?? '', product };
  const exact = new Set(exactQueryTerms(filter));
  const wider = queryTerms(filter).filter((term) => !exact.has(term) && term.startsWith('f'));
  return namesOf(index, index.find(wider));
}

/** The members whose names say more than the family's, those that share most words with it and its release first. */
export function likeliestMembers(members: CatalogueName[], family: string, release: string): CatalogueName[] {
  const own = words(family);
  const wanted = new Set([...own, release]);
  const shared = ({ product }: CatalogueName): number =>
    new Set(words(product).filter((word) => wanted.has(word))).size;
  return members
    .filter(({ product }) => words(product).some((word) => !own.includes(word)))
    .sort((a, b) => shared(b) - shared(a));
}

export function underOtherVendors(index: ProductIndex, { product }: ProductName): CatalogueName[] {
  return namesOf(index, index.find(exactQueryTerms({ product })));
}

/** Finds names spelt much like a given one, among its vendor's products and those with the same first letters. */
export function createSimilarNames(index: ProductIndex): (name: ProductName) => CatalogueName[] {
  const pools = new Map<string, Candidate[]>();
  const wholeProduct = createWholeProduct(index);
  const pool = (key: string, find: () => Spelling[]): Candidate[] =>
    getOrInsert(pools, key, () =>
      find().flatMap(({ name, ownCount }) =>
        name && ownCount > 0 ? { name, ownCount, pairs: letterPairs(name.product) } : [],
      ),
    );

  return ({ vendor, product }) => {
    const vendorTerms = exactQueryTerms({ vendor: vendor ?? '' });
    const key = productKey(tidy(product), vendorKeyOf(vendor ?? ''));
    const prefix = `p:${key.slice(0, PREFIX_LENGTH)}`;
    const wanted = letterPairs(key);
    const scored = (candidates: Candidate[], bonus: number): (Candidate & { score: number })[] =>
      candidates.flatMap((candidate) => {
        const score = similarity(wanted, candidate.pairs) + bonus;
        return score >= MIN_SIMILARITY ? { ...candidate, score } : [];
      });
    const ofVendor = pool(vendorTerms.join(), () => index.find(vendorTerms));
    const ofPrefix = pool(prefix, () => index.findByPrefix(prefix, TERMS_PER_PREFIX));
    const best = [...scored(ofVendor, SAME_VENDOR_BONUS), ...scored(ofPrefix, 0)];
    best.sort((a, b) => b.score - a.score || b.ownCount - a.ownCount);
    return [...new Set(best.slice(0, MAX_NEAR_NAMES).flatMap(({ name }) => wholeProduct(name)))];
  };
}

/** Looks up a name's product, with its CVEs counted over all its spellings. */
function createWholeProduct(index: ProductIndex): (name: ProductName) => CatalogueName[] {
  const products = new Map<string | undefined, CatalogueName[]>();
  return ({ vendor, product }) => {
    const name = { vendor: vendor ?? '', product };
    const key = identifyProducts(name)[0]?.key;
    return getOrInsert(products, key, () =>
      namesOf(index, index.find(exactQueryTerms(name))).filter((one) => identifyProducts(one)[0]?.key === key),
    );
  };
}

function letterPairs(name: string): Set<string> {
  const text = letters(name);
  const pairs = new Set<string>();
  for (let at = 0; at < text.length; at++) pairs.add(text.slice(at, at + 2));
  return pairs;
}

/** Dice's coefficient, from 0 to 1. */
function similarity(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const pair of a) if (b.has(pair)) shared++;
  return (2 * shared) / (a.size + b.size || 1);
}
