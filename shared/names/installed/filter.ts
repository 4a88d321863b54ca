import { resolveVendor } from '../products/resolve.ts';
import { COMMON_WORDS } from '../products/tables.ts';
import { queryTerms } from '../products/terms.ts';
import { readDisplayName } from './display-name.ts';
import { createMappingFinder, type MappingFinder } from './find-mapping.ts';
import { MAPPINGS, type Mapping } from './mappings.ts';
import { profileOf } from './profile.ts';
import { relatedVendors, vendorsOfPublisher } from './publisher.ts';

interface NameFilter {
  vendor?: string;
  product?: string;
}

let mappings: MappingFinder | undefined;

/**
 * The index terms of each way to read a filter, the most literal first: as written, then as an inventory's name.
 * A search uses the first reading that finds anything.
 */
export function* filterReadings(filter: NameFilter): Generator<string[]> {
  yield queryTerms(filter);
  const { vendor = '', product = '' } = filter;
  // A vendor alone must not be cut down to a namesake of its first word.
  if (product.trim() === '') return;
  const { names, version } = readDisplayName(product);
  const publishers = vendor.trim() ? vendorsOfPublisher(vendor) : [''];
  const under = (name: string): string[] => publishers.flatMap((one) => queryTerms({ vendor: one, product: name }));
  for (const name of names) yield under(name);
  const plain = names.at(-1) ?? '';
  // Only a decorated name is taken for an inventory's, whose publisher may be a person. A known vendor always counts.
  const mayBeAnyones = plain !== product.trim() && !publishers.some((one) => resolveVendor(one)?.curated);
  mappings ??= createMappingFinder(MAPPINGS);
  const mapping = mappings.byName({ vendor, product, version });
  if (mapping && (mayBeAnyones || !resolveVendor(vendor) || isPublishedBy(mapping, publishers)))
    yield queryTerms({ vendor: mapping.vendor ?? '', product: mapping.product });
  const { core } = profileOf(plain, '');
  if (core === '' || COMMON_WORDS.has(core)) return;
  yield under(core);
  if (mayBeAnyones) yield queryTerms({ vendor: core, product: core });
}

/** A mapping's `*` does not count here: an inventory's publisher is a hint, but a filter's vendor is a condition. */
function isPublishedBy({ vendor, vendors, publishers }: Mapping, given: string[]): boolean {
  const keysOf = (names: string[]): string[] => names.flatMap((name) => resolveVendor(name)?.key || []);
  const own = keysOf([vendor ?? '', ...vendors, ...publishers]).flatMap((key) => [key, ...relatedVendors(key)]);
  return keysOf(given).some((key) => own.includes(key));
}
