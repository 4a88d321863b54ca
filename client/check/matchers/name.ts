import { type DisplayName, readDisplayName } from '../../../shared/names/installed/display-name.ts';
import type { Installed } from '../../../shared/names/installed/find-mapping.ts';
import { profileOf } from '../../../shared/names/installed/profile.ts';
import { relatedVendors, vendorsOfPublisher } from '../../../shared/names/installed/publisher.ts';
import { findCurated } from '../../../shared/names/products/curated.ts';
import { isPlaceholder } from '../../../shared/names/products/placeholder.ts';
import { resolveProducts, vendorKeyOf } from '../../../shared/names/products/resolve.ts';
import { productKey } from '../../../shared/names/products/spelling.ts';
import { COMMON_WORDS } from '../../../shared/names/products/tables.ts';
import { exactQueryTerms } from '../../../shared/names/products/terms.ts';
import type { Catalogue, Product } from '../catalogue.ts';
import { HOST_PROGRAM, type Identity, identityOf, type MatchContext, mappedIdentity } from './identity.ts';
import { areSpeltAlike, isEponymous, sortVariants, withAliases } from './variants.ts';

/** A word that was made up for a product, such as GroupWise or Log4j. */
const COINED_WORD = /\b[A-Za-z]+(?:[a-z][A-Z][a-z]|[a-z]\d[a-z])/;
const MAX_VENDOR_WORDS = 2;

/** Finds a product by its name: through a mapping, then under the publisher, then under any vendor that is plausible. */
export function matchName(context: MatchContext, row: Installed): Identity | null {
  if (isPlaceholder(row.product)) return null;
  const { catalogue, mappings } = context;
  const display = readDisplayName(row.product);
  const mapping = mappings.byName(row);
  if (mapping) {
    const mapped = mappedIdentity(catalogue, mapping);
    return mapped && completed(context, row, { ...mapped, platform: display.platform });
  }
  const publishers = vendorsOfPublisher(row.vendor ?? '');
  const found = firstOwned([
    () => underVendors(catalogue, publishers, display, row.version),
    () => underAnyVendor(catalogue, publishers, display, row.version),
    () => underVendors(catalogue, vendorsInName(display.plain), display, row.version),
  ]);
  return found && completed(context, row, found);
}

/** A name without a vendor may be one description's wording, so the search goes on for the product's other records. */
function firstOwned(searches: (() => Identity | null)[]): Identity | null {
  let unowned: Identity | null = null;
  for (const search of searches) {
    const found = search();
    if (!found) continue;
    if (found.own.length === 0 || found.own.some(({ vendorKey }) => vendorKey !== '')) {
      return unowned ? { ...found, own: [...new Set([...found.own, ...unowned.own])] } : found;
    }
    unowned ??= found;
  }
  return unowned;
}

/** Adds the names that a curated mapping or the catalogue knows for what was found. */
export function completed({ catalogue, mappings }: MatchContext, row: Installed, found: Identity): Identity {
  const mapping = found.mapping ?? found.own.flatMap(({ key }) => mappings.byKey(key, row) ?? [])[0];
  if (!mapping) return withAliases(catalogue, found);
  const mapped = found.mapping ? found : (mappedIdentity(catalogue, mapping) ?? found);
  // A mapping that lists the product's names leaves nothing to guess.
  if (mapping.also || mapping.wider) return { ...found, ...mapped, platform: found.platform ?? null, sure: found.sure };
  const [first] = mapped.own;
  if (!first) return mapped;
  const profile = { ...first.profile, platform: found.platform ?? first.profile.platform };
  const variants = catalogue.withCore(first.vendorKey, profile.core).filter((one) => one.profile.core === profile.core);
  const names = sortVariants(variants, profile, row.version, [...new Set([...mapped.own, ...found.own])]);
  return withAliases(catalogue, { ...found, ...names, mapping, note: found.note ?? mapping.note });
}

function underVendors(
  catalogue: Catalogue,
  vendors: string[],
  display: DisplayName,
  version: string | null,
): Identity | null {
  const owners = [...vendors, ...vendors.map(vendorKeyOf).flatMap(relatedVendors)];
  const search = (vendor: string, name: string) => (): Identity | null =>
    withVariants(
      catalogue,
      catalogue.find(exactQueryTerms({ vendor, product: name })),
      { vendor, name },
      display,
      version,
    );
  return firstOwned(display.names.flatMap((name) => owners.map((vendor) => search(vendor, name))));
}

function withVariants(
  catalogue: Catalogue,
  exact: Product[],
  { vendor, name }: { vendor: string; name: string },
  display: DisplayName,
  version: string | null,
): Identity | null {
  const [resolved] = resolveProducts(vendor, name);
  if (!resolved) return null;
  const written = profileOf(resolved.product, resolved.vendorKey);
  // The core may be a curated alias: "Horizon View Client 8" is found through "Horizon View Client".
  const curated = exact.length > 0 ? undefined : findCurated(resolved.vendorKey, written.core || resolved.vendorKey);
  const vendorKey = curated?.vendorKey ?? (exact[0]?.vendorKey || resolved.vendorKey);
  const core = curated ? profileOf(curated.product, vendorKey).core : written.core;
  // With no core, "Acme Server" and "Acme Enterprise" share only their vendor.
  if (exact.length === 0 && core === '' && !productKey(name, '').startsWith(resolved.vendorKey)) return null;
  const variants = catalogue
    .withCore(vendorKey, core)
    .filter(({ profile }) => profile.core === core || isAcronym(name, core));
  const platform = written.platform ?? display.platform;
  const names = sortVariants(variants, { ...written, platform }, version ?? display.version, exact);
  const isFound = names.own.length + names.wider.length + names.doubtful.length > 0;
  return isFound ? identityOf(names.own, { ...names, platform }) : null;
}

/** "UCS Director" is not, but "WHD" is, the acronym of "Web Help Desk". */
function isAcronym(name: string, core: string): boolean {
  return core.length >= 3 && core.length <= 5 && name.includes(core.toUpperCase());
}

/** The publisher is absent, or is not the catalogue's vendor: a person, a reseller, a new owner. */
function underAnyVendor(
  catalogue: Catalogue,
  publishers: string[],
  display: DisplayName,
  version: string | null,
): Identity | null {
  const publisherKeys = publishers.map(vendorKeyOf);
  const isKnownVendor = catalogue.ofVendor(publisherKeys[0] ?? '').length > 0;
  const cores = display.names.map((name) => profileOf(name, '').core).filter((core) => core.length > 2);
  for (const name of [...display.names, ...cores]) {
    const key = productKey(name, '');
    if (COMMON_WORDS.has(key)) continue;
    const namesakes = catalogue.find(exactQueryTerms({ product: name }));
    const wellKnown = findCurated('', key);
    const isProgram = (one: Product): boolean =>
      ![...catalogue.targets(one)].some((target) => HOST_PROGRAM.test(target));
    const isPlausible = (one: Product): boolean =>
      publisherKeys.some((publisher) => areSpeltAlike(publisher, one.vendorKey)) ||
      (isProgram(one) && one.vendorKey !== '' && key.startsWith(one.vendorKey) && key !== one.vendorKey) ||
      (isProgram(one) &&
        !isKnownVendor &&
        (isEponymous(one) || (namesakes.length === 1 && COINED_WORD.test(display.plain))));
    const preferred = namesakes.filter((one) =>
      wellKnown ? one.vendorKey === wellKnown.vendorKey && one.productKey === wellKnown.productKey : isPlausible(one),
    );
    const chosen =
      preferred.length > 0 || publishers.length > 0 || (cores.includes(name) && !display.names.includes(name))
        ? preferred
        : namesakes;
    const [first] = chosen;
    if (!first) continue;
    const vendors = new Set(chosen.map(({ vendorKey }) => vendorKey).filter(Boolean));
    if (preferred.length === 0 && vendors.size > 1) {
      const note = `The row has no vendor, and ${vendors.size} have a product of this name; all were checked.`;
      return identityOf(chosen, { note, platform: display.platform });
    }
    const whole = display.names.includes(name) ? name : (display.names[cores.indexOf(name)] ?? name);
    const exact = whole === name ? chosen : [];
    const found = withVariants(catalogue, exact, { vendor: first.vendor ?? '', name: whole }, display, version);
    return found ?? identityOf(chosen, { platform: display.platform });
  }
  return null;
}

/** The vendors that a name may begin with. */
function vendorsInName(name: string): string[] {
  const parts = name.split(' ');
  const leading = parts
    .slice(0, Math.min(MAX_VENDOR_WORDS, parts.length - 1))
    .map((_, at) => parts.slice(0, at + 1).join(' '));
  return leading.reverse().filter((vendor) => vendorKeyOf(vendor).length > 2 && !COMMON_WORDS.has(vendorKeyOf(vendor)));
}
