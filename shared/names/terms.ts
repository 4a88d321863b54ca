import { aliasesNamed, findCurated } from './curated.ts';
import { familyKeys } from './families.ts';
import type { ProductName } from './identify.ts';
import { memoise } from './memoise.ts';
import { pairKey, type Resolved, resolveProducts, resolveVendor, UNNAMED_PRODUCT } from './resolve.ts';
import { productKey } from './spelling.ts';

interface NameFilter {
  vendor?: string;
  product?: string;
}

/** A term is one of these marks and a key. A family's term has one more mark, so that it matches one way only. */
const VENDOR = 'v:';
const PRODUCT = 'p:';
const PAIR = 'n:';
const FAMILY = 'f';
const LONGEST_KEY = 56;
const SHORT_TITLE = /^(.{3,}?) [–—|] \S+ \S+/;

const termsOfName = memoise((pair): string[] => {
  const [vendor = '', product = ''] = JSON.parse(pair) as string[];
  return [...new Set([...vendorTerms(vendor), ...resolveProducts(vendor, product).flatMap(termsOfProduct)])];
}, 20_000);

/** The terms that a name is found by. The answer is shared between calls: do not change it. */
export function indexTerms(name: ProductName): string[] {
  return termsOfName(JSON.stringify([name.vendor ?? '', name.product]));
}

/** An entry matches the filter when any of these is among its index terms. */
export function queryTerms(filter: NameFilter): string[] {
  const exact = exactQueryTerms(filter);
  if (!filter.product?.trim()) return exact;
  const own = resolveVendor(filter.vendor ?? '') ? exact : [...exact, ...anyVendorTerms(filter.product)];
  return [...new Set([...own, ...own.map((ownTerm) => FAMILY + ownTerm)])];
}

/** As `queryTerms`, for the named product alone: a relative's version ranges do not apply to it. */
export function exactQueryTerms({ vendor = '', product = '' }: NameFilter): string[] {
  if (product.trim() === '') return vendorTerms(vendor);
  const terms = resolveProducts(vendor, product).flatMap((name) =>
    name.vendorKey === '' ? [term(PAIR, name.productKey), ...anyVendorTerms(name.spelling)] : term(PAIR, pairKey(name)),
  );
  return [...new Set(terms)];
}

function vendorTerms(spelling: string): string[] {
  const vendor = resolveVendor(spelling);
  return vendor ? [term(VENDOR, vendor.key)] : [];
}

/** Whatever any vendor calls by this name. */
function anyVendorTerms(product: string): string[] {
  return resolveProducts('', product).flatMap(({ spelling }) => {
    const key = productKey(spelling, '');
    const curated = aliasesNamed(key).map(({ meaning }) => term(PAIR, pairKey(meaning)));
    return [term(PRODUCT, key), ...curated];
  });
}

function termsOfProduct(name: Resolved): string[] {
  const { vendorKey } = name;
  const own = [term(PAIR, pairKey(name))];
  if (vendorKey !== '') own.push(term(VENDOR, vendorKey));
  if (name.productKey === UNNAMED_PRODUCT) return own;
  if (isFormerVendor(name)) own.push(term(VENDOR, name.productKey));
  const families = familyKeys(name)
    .filter((key) => key !== name.productKey)
    .flatMap((key) => [term(PRODUCT, key), term(PAIR, pairKey({ vendorKey, productKey: key }))]);
  return [
    ...own,
    term(PRODUCT, name.productKey),
    ...shortTitleTerms(name),
    ...families.map((familyTerm) => FAMILY + familyTerm),
  ];
}

/** F5's nginx is still looked for under the vendor "nginx". */
function isFormerVendor({ vendorKey, productKey: key }: Resolved): boolean {
  return findCurated(key, key)?.vendorKey === vendorKey;
}

/** A plug-in is known by the part of its title before the sales pitch: "Tutor LMS – eLearning solution". */
function shortTitleTerms({ product, vendorKey }: Resolved): string[] {
  const title = SHORT_TITLE.exec(product)?.[1];
  if (title === undefined) return [];
  const key = productKey(title, vendorKey);
  return [term(PRODUCT, key), term(PAIR, pairKey({ vendorKey, productKey: key }))];
}

function term(mark: string, key: string): string {
  if (key.length <= LONGEST_KEY) return mark + key;
  let hash = 0x811c9dc5;
  for (let at = 0; at < key.length; at++) hash = Math.imul(hash ^ key.charCodeAt(at), 0x01000193);
  return `${mark}${[...key].slice(0, 24).join('')}~${(hash >>> 0).toString(36)}`;
}
