import type { ProductItem } from '../../../shared/contract/service.ts';
import { words } from '../../../shared/names/fold.ts';
import { identifyProducts } from '../../../shared/names/identify.ts';
import { isPlaceholder } from '../../../shared/names/placeholder.ts';
import { compareText } from '../../../shared/text.ts';
import type { CveIndex } from './cve-index.ts';
import type { KnownSpelling } from './name-index.ts';
import type { Postings } from './postings.ts';

interface Identity {
  key: string;
  /** The name's words, each after a space and with one at the end. */
  searchable: string;
}

interface Product {
  shown: KnownSpelling;
  shownCount: number;
  searchable: string;
  item?: ProductItem;
}

const identities = new WeakMap<KnownSpelling, Identity>();
const tables = new WeakMap<CveIndex, { version: number; products: Product[]; sorted?: ProductItem[] }>();

/** The products whose names hold all the words, most CVEs first. A count is the total that the list filter gives. */
export function listProducts(index: CveIndex, q: string | undefined): ProductItem[] {
  let table = tables.get(index);
  if (table?.version !== index.version) {
    table = { version: index.version, products: groupSpellings(index) };
    tables.set(index, table);
  }
  if (q === undefined) {
    table.sorted ??= counted(index, table.products);
    return table.sorted;
  }
  const wanted = words(q).map((word, place, all) => (place === all.length - 1 ? ` ${word}` : ` ${word} `));
  return counted(
    index,
    table.products.filter(({ searchable }) => wanted.every((word) => searchable.includes(word))),
  );
}

/** One product for each key, under the spelling that most records show. */
function groupSpellings(index: CveIndex): Product[] {
  const products = new Map<string, Product>();
  for (const spelling of index.names.spellings.values()) {
    const shownCount = spelling.shownIn ? countListed(index, [spelling.shownIn]) : 0;
    if (shownCount === 0 || isPlaceholder(spelling.product)) continue;
    const { key, searchable } = identify(spelling);
    const rival = products.get(key);
    const isBetter = !rival || (shownCount - rival.shownCount || compareNames(rival.shown, spelling)) > 0;
    const best = isBetter ? { shown: spelling, shownCount } : rival;
    products.set(key, { ...best, searchable: (rival?.searchable ?? '') + searchable });
  }
  return [...products.values()];
}

function identify(spelling: KnownSpelling): Identity {
  let identity = identities.get(spelling);
  if (!identity) {
    const name = `${spelling.vendor ?? ''} ${spelling.product}`;
    identity = { key: identifyProducts(spelling)[0]?.key ?? name, searchable: ` ${words(name).join(' ')} ` };
    identities.set(spelling, identity);
  }
  return identity;
}

function counted(index: CveIndex, products: Product[]): ProductItem[] {
  const items = products.map((entry) => {
    const { vendor, product } = entry.shown;
    entry.item ??= {
      vendor,
      product,
      cve_count: countListed(index, index.names.matching({ vendor: vendor ?? undefined, product })),
    };
    return entry.item;
  });
  return items.sort((a, b) => b.cve_count - a.cve_count || compareNames(a, b));
}

function countListed(index: CveIndex, lists: Postings[]): number {
  const [first] = lists;
  const slots = first && lists.length === 1 ? first.view() : new Set(lists.flatMap((postings) => [...postings.view()]));
  let count = 0;
  for (const slot of slots) if (index.listed.has(slot)) count++;
  return count;
}

function compareNames(a: Omit<ProductItem, 'cve_count'>, b: Omit<ProductItem, 'cve_count'>): number {
  return compareText(a.vendor ?? '', b.vendor ?? '') || compareText(a.product, b.product);
}
