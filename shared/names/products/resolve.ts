import { memoise } from '../../memoise.ts';
import { words } from '../fold.ts';
import { type CuratedProduct, findCurated } from './curated.ts';
import { splitJoined } from './joined.ts';
import { isPlaceholder } from './placeholder.ts';
import { productKey, tidy, vendorPrefixLength } from './spelling.ts';
import { VENDORS } from './tables.ts';
import { identifyVendor, type Vendor } from './vendor.ts';

/** One product, with the keys that it is matched by. `vendorKey` is empty when the vendor is unknown. */
export interface Resolved {
  vendor: string | null;
  product: string;
  vendorKey: string;
  productKey: string;
}

/** The `productKey` of an entry that names only its vendor. */
export const UNNAMED_PRODUCT = '*';

const REPOSITORY = /^(?:(?:https?:\/\/)?github\.com\/)?([a-z0-9][\w-]{2,})\/([a-z][\w.-]{2,})$/;
const LONGEST_VENDOR_IN_WORDS = 4;
const PLATFORMS = new Set(VENDORS.filter(({ platform }) => platform).map(({ name }) => identifyVendor(name).key));
const BRANDS = VENDORS.flatMap(({ name, brandOf }) =>
  brandOf ? [{ ownerKey: identifyVendor(brandOf).key, brand: identifyVendor(name) }] : [],
);

export const resolveVendor: (spelling: string) => Vendor | null = memoise((spelling) => {
  const name = tidy(spelling);
  return isPlaceholder(name) ? null : identifyVendor(name);
}, 2000);

/** Empty if the spelling names no vendor. */
export function vendorKeyOf(spelling: string | null): string {
  return resolveVendor(spelling ?? '')?.key ?? '';
}

/** The products that a vendor and product spelling name. An empty string is a missing name. */
export function resolveProducts(vendorSpelling: string, productSpelling: string): Resolved[] {
  return resolvePair(`${vendorSpelling.replaceAll('\n', ' ')}\n${productSpelling}`);
}

/** Cached, because callers resolve one name several times in a row. Do not mutate the result. */
const resolvePair = memoise((pair): Resolved[] => {
  const gap = pair.indexOf('\n');
  return resolveSpellings(pair.slice(0, gap), pair.slice(gap + 1));
}, 5000);

function resolveSpellings(vendorSpelling: string, productSpelling: string): Resolved[] {
  const name = tidy(productSpelling);
  const stated = resolveVendor(vendorSpelling);
  if (isPlaceholder(name)) return stated ? [unnamedProduct(stated, name)] : [];
  const vendor = stated ? (brandInName(name, stated) ?? stated) : vendorInName(name, productSpelling.trim());
  return splitJoined(name, vendor?.key ?? '').map((part) => resolveOne(vendor, part));
}

/** A product's identity. It has no separator, so that "Acme" / "Mail" equals "Acme Mail" with no vendor. */
export function pairKey(name: { vendorKey: string; productKey: string }): string {
  return name.vendorKey === name.productKey ? name.vendorKey : name.vendorKey + name.productKey;
}

function resolveOne(vendor: Vendor | null, spelling: string): Resolved {
  const vendorKey = vendor?.key ?? '';
  const key = productKey(spelling, vendorKey);
  const curated = findCurated(vendorKey, key) ?? namedAfterVendor(vendor, spelling);
  if (curated) return curated;
  return { vendor: vendor?.name ?? null, product: spelling, vendorKey, productKey: key };
}

/** Sources and inventories often repeat the product where they know no vendor: "Moodle" / "Moodle". */
function namedAfterVendor(vendor: Vendor | null, spelling: string): CuratedProduct | undefined {
  if (vendor === null || identifyVendor(spelling).key !== vendor.key) return undefined;
  return findCurated('', productKey(spelling, ''));
}

function unnamedProduct(vendor: Vendor, spelling: string): Resolved {
  const product = /^multiple /i.test(spelling) ? 'Multiple Products' : 'Unspecified';
  return { vendor: vendor.name, product, vendorKey: vendor.key, productKey: UNNAMED_PRODUCT };
}

function brandInName(name: string, owner: Vendor): Vendor | undefined {
  return BRANDS.find(({ ownerKey, brand }) => ownerKey === owner.key && vendorPrefixLength(words(name), brand.key) > 0)
    ?.brand;
}

/** Infers a missing vendor from the start of the product's name: a repository's owner, or a curated vendor. */
function vendorInName(name: string, raw: string): Vendor | null {
  if (findCurated('', productKey(name, ''))) return null;
  const owner = REPOSITORY.exec(raw)?.[1];
  if (owner !== undefined) return resolveVendor(owner);
  const parts = name.split(' ');
  for (let length = Math.min(parts.length - 1, LONGEST_VENDOR_IN_WORDS); length > 0; length--) {
    const vendor = identifyVendor(parts.slice(0, length).join(' '));
    if (!vendor.curated) continue;
    if (!PLATFORMS.has(vendor.key) || findCurated(vendor.key, productKey(name, vendor.key))) return vendor;
  }
  return null;
}
