import { memoise } from '../../memoise.ts';
import { letters } from '../fold.ts';
import { identifyProducts } from '../products/identify.ts';
import { vendorKeyOf } from '../products/resolve.ts';
import { vendorPrefixLength } from '../products/spelling.ts';
import { readDisplayName } from './display-name.ts';
import { repairVersion } from './installed-version.ts';
import type { Mapping } from './mappings.ts';
import { relatedVendors, vendorsOfPublisher } from './publisher.ts';

export interface Installed {
  vendor: string | null;
  product: string;
  version: string | null;
}

export interface MappingFinder {
  byName(row: Installed): Mapping | undefined;
  /** The mapping of a product that was found by its key. */
  byKey(key: string, row: Installed): Mapping | undefined;
  /** `id` is as in a mapping's `packages`. */
  byPackage(id: string): Mapping | undefined;
}

const RECENT_NAMES = 5000;
const ANY = '*';

/** Looks up mappings. The first that fits wins. */
export function createMappingFinder(mappings: Mapping[]): MappingFinder {
  const prepared = mappings.map((mapping) => {
    const vendorKey = vendorKeyOf(mapping.vendor);
    const others = [...mapping.publishers, ...mapping.vendors].map(vendorKeyOf);
    return {
      mapping,
      vendorKey,
      key: identifyProducts(mapping)[0]?.key,
      names: new Set(mapping.names.map(letters)),
      publishers: new Set([vendorKey, ...relatedVendors(vendorKey), ...others].filter(Boolean)),
      anyPublisher: mapping.publishers.includes(ANY),
    };
  });
  const packages = mappings.flatMap((mapping) => mapping.packages.map((id) => ({ id: id.toLowerCase(), mapping })));
  const ownVendors = new Set(prepared.map(({ vendorKey }) => vendorKey));

  /** The mappings that fit a name, at some version. */
  function fitting(row: Omit<Installed, 'version'>): Mapping[] {
    const publishers = vendorsOfPublisher(row.vendor ?? '').map(vendorKeyOf);
    const written = [row.product, ...readDisplayName(row.product).names];
    const whole = written.map((text) => ({ text, letters: letters(text) }));
    const afterVendor = new Map<string, typeof whole>();
    for (const text of written) {
      const parts = text.split(' ');
      const leading = [1, 2, 3].map((length) => vendorKeyOf(parts.slice(0, length).join(' ')));
      for (const key of new Set(leading.filter((one) => ownVendors.has(one)))) {
        const rest = parts.slice(vendorPrefixLength(parts, key)).join(' ');
        afterVendor.set(key, [...(afterVendor.get(key) ?? whole), { text: rest, letters: letters(rest) }]);
      }
    }
    const fit = prepared.filter((one) => {
      const named = afterVendor.get(one.vendorKey);
      if (!named && !one.anyPublisher && !publishers.some((key) => one.publishers.has(key))) return false;
      return (named ?? whole).some((name) => one.names.has(name.letters) || one.mapping.pattern?.test(name.text));
    });
    return fit.map(({ mapping }) => mapping);
  }

  const fittingName = memoise((name) => fitting(JSON.parse(name)), RECENT_NAMES);

  return {
    byName: (row) =>
      fittingName(JSON.stringify({ vendor: row.vendor, product: row.product })).find((one) => holdsFor(one, row)),
    byKey: (key, row) => prepared.find((one) => one.key === key && holdsFor(one.mapping, row))?.mapping,
    byPackage: (wanted) =>
      packages.find(({ id }) => (id.endsWith(ANY) ? wanted.startsWith(id.slice(0, -1)) : wanted === id))?.mapping,
  };
}

function holdsFor({ when }: Mapping, { product, version }: Installed): boolean {
  return when?.test(`${product} ${repairVersion(version ?? '')}`) ?? true;
}
