import type { Platform } from '../../../shared/names/installed/display-name.ts';
import type { MappingFinder } from '../../../shared/names/installed/find-mapping.ts';
import type { Mapping } from '../../../shared/names/installed/mappings.ts';
import { vendorKeyOf } from '../../../shared/names/products/resolve.ts';
import { exactQueryTerms } from '../../../shared/names/products/terms.ts';
import type { Catalogue, Product } from '../catalogue.ts';

/** What plug-ins and libraries run on. No such product is an installed program's namesake by right. */
export const HOST_PROGRAM =
  /^(?:wordpress|drupal|joomla!?|jenkins|typo3|prestashop|magento|node\.js|rust|ruby|python)$/;

/** The names under which the catalogue has a row's product. */
export interface Names {
  own: Product[];
  /** These count only in records that have no range under an own name. */
  wider: Product[];
  /** These may be another product, so their findings are at most `unknown`. */
  doubtful: Product[];
  /** Other releases and platforms. A record that lists one of them is not taken up through a name without ranges. */
  others: Product[];
}

/** What a matcher made of a row. */
export interface Identity extends Names {
  mapping?: Mapping | undefined;
  platform?: Platform | null;
  /** For a package, matches the `target_sw` that CPEs give to its ecosystem. */
  runsOn?: RegExp;
  /** False when a package was matched on less than its coordinates or a curated name. */
  sure: boolean;
  note?: string | undefined;
}

export interface MatchContext {
  catalogue: Catalogue;
  mappings: MappingFinder;
}

export function identityOf(own: Product[], rest: Partial<Identity> = {}): Identity {
  return { own, wider: [], doubtful: [], others: [], sure: true, ...rest };
}

/** The products that a mapping names. Null if the catalogue has none of them. */
export function mappedIdentity(catalogue: Catalogue, mapping: Mapping): Identity | null {
  const vendors = [mapping.vendor ?? '', ...mapping.vendors];
  const matching = (pattern: RegExp | undefined): Product[] =>
    pattern ? vendors.flatMap((vendor) => catalogue.matching(vendorKeyOf(vendor), pattern)) : [];
  const named = catalogue.find(vendors.flatMap((vendor) => exactQueryTerms({ vendor, product: mapping.product })));
  const own = [...new Set([...named, ...matching(mapping.also)])];
  const wider = matching(mapping.wider).filter((product) => !own.includes(product));
  const others = matching(mapping.others).filter((product) => !own.includes(product) && !wider.includes(product));
  if (mapping.family) return identityOf([], { doubtful: own, mapping });
  const doubtful = matching(mapping.doubtful).filter((product) => !own.includes(product));
  return own.length + wider.length > 0
    ? identityOf(own, { wider, doubtful, others, mapping, note: mapping.note })
    : null;
}
