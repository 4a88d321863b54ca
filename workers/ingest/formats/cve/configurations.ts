import type { Range, Statement } from '../../../../shared/contract/feeds/cves/schema.ts';
import { flatMap } from '../../../../shared/flat-map.ts';
import { parseCpe } from '../../../../shared/names/products/cpe.ts';
import { readCpeMatch } from '../../../feeds/cves/ranges/read-cpe-match.ts';
import { type Fields, objectsOf, textOf } from '../../files/fields.ts';

const VERSION_AND_UPDATE = /^(cpe:2\.3:(?:(?:[^:\\]|\\.)*:){3})(?:[^:\\]|\\.)*:(?:[^:\\]|\\.)*/;

interface Product {
  vendor: string | null;
  product: string;
  cpes: Set<string>;
  ranges: Map<string, Range>;
}

/** NVD's `configurations` or a CVE record's `cpeApplicability`, as one statement per vendor and product. */
export function readConfigurations(configurations: unknown, source: string): Statement[] {
  const products = new Map<string, Product>();
  for (const { cpeMatch } of flatMap(unnegated(configurations), ({ nodes }) => unnegated(nodes))) {
    // A match that is not vulnerable is only the platform that the product runs on.
    for (const match of objectsOf(cpeMatch)) if (match.vulnerable === true) addMatch(products, match);
  }
  return [...products.values()].map(({ vendor, product, cpes, ranges }) => ({
    source,
    vendor,
    product,
    cpes: [...cpes].sort(),
    purl: null,
    default_status: null,
    ranges: [...ranges.values()],
  }));
}

function unnegated(list: unknown): Fields[] {
  return objectsOf(list).filter(({ negate }) => negate !== true);
}

function addMatch(products: Map<string, Product>, match: Fields): void {
  const criteria = textOf(match.criteria) ?? '';
  const cpe = parseCpe(criteria);
  if (!cpe?.product) return;
  const key = `${cpe.vendor}\n${cpe.product}`;
  const product = products.get(key) ?? { vendor: cpe.vendor, product: cpe.product, cpes: new Set(), ranges: new Map() };
  products.set(key, product);
  // The ranges hold the versions, of which one record can list thousands.
  product.cpes.add(withoutVersion(criteria));
  const range = readCpeMatch({
    version: cpe.version,
    update: cpe.update,
    versionStartIncluding: textOf(match.versionStartIncluding) ?? undefined,
    versionStartExcluding: textOf(match.versionStartExcluding) ?? undefined,
    versionEndIncluding: textOf(match.versionEndIncluding) ?? undefined,
    versionEndExcluding: textOf(match.versionEndExcluding) ?? undefined,
  });
  if (range) product.ranges.set(`${range.from}\n${range.to}\n${range.raw}`, range);
}

function withoutVersion(criteria: string): string {
  const match = VERSION_AND_UPDATE.exec(criteria);
  return match ? `${match[1]}*:*${criteria.slice(match[0].length)}` : criteria;
}
