import { aliasesNamed, findCurated, productListLookup } from './curated.ts';
import type { ProductName } from './identify.ts';
import { pairKey, type Resolved, resolveProducts, resolveVendor, UNNAMED_PRODUCT } from './resolve.ts';
import { productKey, productWords, tidy, vendorPrefixLength } from './spelling.ts';
import { COMMON_WORDS, FAMILIES, SHORT_NAMES } from './tables.ts';
import { identifyVendor } from './vendor.ts';

interface NameFilter {
  vendor?: string;
  product?: string;
}

/** A term is a prefix and a key. Family terms get a second prefix, so that a member never finds its family. */
const VENDOR = 'v:';
const PRODUCT = 'p:';
const PAIR = 'n:';
const FAMILY = 'f';
const LONGEST_KEY = 56;
const SHORT_TITLE = /^(.{3,}?) [–—|] \S+ \S+/;

const FAMILY_RULES = FAMILIES.map((rule) => ({ ...rule, vendorKey: identifyVendor(rule.vendor).key }));
const productsOfShortName = productListLookup(SHORT_NAMES);

/** The index terms under which a name is stored. It runs for every name of a catalogue, so it avoids the slow `flatMap`. */
export function indexTerms(name: ProductName): string[] {
  const vendor = name.vendor ?? '';
  const products = resolveProducts(vendor, name.product);
  const terms = vendorTerms(vendor);
  for (const partner of partnerVendors(vendor)) terms.push(...vendorTerms(partner));
  for (const product of products) terms.push(...termsOfProduct(product));
  terms.push(...spellingTerms(name.product, products));
  return [...new Set(terms)];
}

/** An entry matches the filter when any of these is among its index terms. */
export function queryTerms(filter: NameFilter): string[] {
  const exact = exactQueryTerms(filter);
  if (!filter.product?.trim()) return exact;
  const own = resolveVendor(filter.vendor ?? '') ? exact : [...exact, productTerm(filter.product)];
  return [...new Set([...own, ...own.map((ownTerm) => FAMILY + ownTerm)])];
}

/** Like `queryTerms` without families: one member's version ranges do not apply to another. */
export function exactQueryTerms({ vendor = '', product = '' }: NameFilter): string[] {
  if (product.trim() === '') return vendorTerms(vendor);
  const terms = resolveProducts(vendor, product).flatMap((name) =>
    name.vendorKey === ''
      ? anyVendorTerms(name.productKey)
      : [name.productKey, ...shortNameKeys(name)].map((key) => pairTerm(name.vendorKey, key)),
  );
  return [...new Set(terms)];
}

export function vendorTerm(vendorKey: string): string {
  return term(VENDOR, vendorKey);
}

/** The terms that find one product and no namesake. */
export function productTerms({ vendorKey, productKey: key }: Pick<Resolved, 'vendorKey' | 'productKey'>): string[] {
  return [pairTerm(vendorKey, key)];
}

export function memberTerms(family: Pick<Resolved, 'vendorKey' | 'productKey'>): string[] {
  return productTerms(family).map((own) => FAMILY + own);
}

function vendorTerms(spelling: string): string[] {
  const vendor = resolveVendor(spelling);
  return vendor ? [vendorTerm(vendor.key)] : [];
}

/** The two companies in "D-Link and TRENDnet", but not the halves of "Black and Decker". */
function partnerVendors(spelling: string): string[] {
  if (!spelling.includes(' and ')) return [];
  const parts = spelling.split(' and ');
  return parts.some((part) => resolveVendor(part)?.curated) ? parts : [];
}

/** The terms that find a product of this name under any vendor. */
function anyVendorTerms(key: string): string[] {
  const aliases = COMMON_WORDS.has(key) ? [] : aliasesNamed(key);
  const curated = aliases.map(({ meaning }) => pairTerm(meaning.vendorKey, meaning.productKey));
  return [term(PRODUCT, key), term(PAIR, key), ...curated];
}

function termsOfProduct(name: Resolved): string[] {
  const { vendorKey, productKey: key } = name;
  if (key === UNNAMED_PRODUCT) return [pairTerm(vendorKey, key)];
  const terms = [vendorKey, isFormerVendor(name) ? key : ''].filter(Boolean).map(vendorTerm);
  for (const named of [key, ...shortTitleKeys(name)]) terms.push(term(PRODUCT, named), pairTerm(vendorKey, named));
  for (const family of familyKeys(name))
    if (family !== key) terms.push(FAMILY + term(PRODUCT, family), FAMILY + pairTerm(vendorKey, family));
  return terms;
}

/** The keys of the products that a short name such as "Jira" also stands for. */
function shortNameKeys({ vendorKey, productKey: key }: Resolved): string[] {
  return (productsOfShortName(vendorKey, key) ?? []).map((product) => productKey(product, vendorKey));
}

function familyKeys({ vendorKey, product }: Resolved): string[] {
  const rules = FAMILY_RULES.filter((rule) => rule.vendorKey === vendorKey);
  if (rules.length === 0) return [];
  const text = productWords(product, vendorKey);
  return rules.flatMap((rule) => {
    const match = rule.members.exec(text);
    const family = match && (rule.family ?? match.groups?.family);
    if (!family) return [];
    const key = productKey(family, vendorKey);
    return [findCurated(vendorKey, key)?.productKey ?? key];
  });
}

/** A filter with no vendor cannot apply that vendor's rules, so the name is also indexed as written. */
function spellingTerms(spelling: string, [first]: Resolved[]): string[] {
  if (first === undefined || first.productKey === UNNAMED_PRODUCT) return [];
  const whole = tidy(spelling);
  const parts = whole.split(' ');
  const afterVendor = parts.slice(vendorPrefixLength(parts, first.vendorKey)).join(' ');
  const keys = [productKey(whole, ''), productKey(afterVendor, '')];
  return keys
    .filter((key, at) => key !== pairKey(first) && (at === 0 || !COMMON_WORDS.has(key)))
    .map((key) => term(PRODUCT, key));
}

function productTerm(spelling: string): string {
  return term(PRODUCT, productKey(tidy(spelling), ''));
}

function pairTerm(vendorKey: string, key: string): string {
  return term(PAIR, pairKey({ vendorKey, productKey: key }));
}

/** True if the product was once its own vendor: `vendor=nginx` must still find F5's nginx. */
function isFormerVendor({ vendorKey, productKey: key }: Resolved): boolean {
  return findCurated(key, key)?.vendorKey === vendorKey;
}

/** A plug-in is known by the part of its title before the tagline: "Tutor LMS – eLearning solution". */
function shortTitleKeys({ product, vendorKey }: Resolved): string[] {
  const title = SHORT_TITLE.exec(product)?.[1];
  return title === undefined ? [] : [productKey(title, vendorKey)];
}

/** A long key is shortened to its start and an FNV-1a hash. */
function term(prefix: string, key: string): string {
  if (key.length <= LONGEST_KEY) return prefix + key;
  let hash = 0x811c9dc5;
  for (let at = 0; at < key.length; at++) hash = Math.imul(hash ^ key.charCodeAt(at), 0x01000193);
  return `${prefix}${[...key].slice(0, 24).join('')}~${(hash >>> 0).toString(36)}`;
}
