import { memoise } from '../memoise.ts';
import { pairKey, resolveProducts } from './resolve.ts';

export interface ProductName {
  vendor: string | null;
  product: string;
}

type Identified = ProductName & { key: string };

const identify = memoise((pair): Identified[] => {
  const [vendorSpelling = '', productSpelling = ''] = JSON.parse(pair) as string[];
  const byKey = new Map<string, Identified>();
  for (const resolved of resolveProducts(vendorSpelling, productSpelling)) {
    const key = pairKey(resolved);
    if (!byKey.has(key)) byKey.set(key, { vendor: resolved.vendor, product: resolved.product, key });
  }
  return [...byKey.values()];
}, 20_000);

/**
 * The products that one source's spelling names, with names to show and a key that is equal for all spellings of a
 * product. The answer is shared between calls: do not change it.
 */
export function identifyProducts(spelled: { vendor: string | null; product: string | null }): Identified[] {
  return identify(JSON.stringify([spelled.vendor ?? '', spelled.product ?? '']));
}
