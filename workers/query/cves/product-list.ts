import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ProductItem } from '../../../shared/contract/service.ts';
import { words } from '../../../shared/names/fold.ts';
import { compareText } from '../../../shared/text.ts';
import type { CveIndex } from './cve-index.ts';
import type { ShownName } from './name-index.ts';
import type { Postings } from './postings.ts';

/** Counting every product takes a while, so other queries get a turn after this many. */
const NAMES_PER_TURN = 2000;

interface Row {
  item: ProductItem;
  /** The words of all its shown spellings, each between spaces. */
  searchable: string;
}

interface Table {
  /** Of the index when counting began. */
  version: number;
  rows: Promise<Row[]>;
}

const tables = new WeakMap<CveIndex, Table>();

/** The products whose names hold all the words, most CVEs first. A count is the total that the list filter gives. */
export async function listProducts(index: CveIndex, q: string | undefined): Promise<ProductItem[]> {
  const wanted = words(q ?? '').map((word, place, all) => (place === all.length - 1 ? ` ${word}` : ` ${word} `));
  const rows = await currentRows(index);
  return rows.filter(({ searchable }) => wanted.every((word) => searchable.includes(word))).map((row) => row.item);
}

/** One count at a time: during an import, callers share the next one rather than each starting their own. */
async function currentRows(index: CveIndex): Promise<Row[]> {
  const needed = index.version;
  for (let table = tables.get(index); table; table = tables.get(index)) {
    const rows = await table.rows;
    if (table.version >= needed) return rows;
    if (tables.get(index) === table) break;
  }
  const fresh = { version: index.version, rows: countProducts(index) };
  tables.set(index, fresh);
  return fresh.rows;
}

async function countProducts(index: CveIndex): Promise<Row[]> {
  const rows: Row[] = [];
  let seen = 0;
  for (const names of index.names.products.values()) {
    if (++seen % NAMES_PER_TURN === 0) await nextTurn();
    const inUse = names
      .map((name) => ({ name, uses: countListed(index, [name.records]) }))
      .filter(({ uses }) => uses > 0);
    const best = inUse.sort(
      (a, b) =>
        Number(isForPeople(b.name)) - Number(isForPeople(a.name)) || b.uses - a.uses || compareNames(a.name, b.name),
    )[0]?.name;
    if (!best) continue;
    const item = {
      vendor: best.vendor,
      product: best.product,
      cve_count: countListed(index, index.names.under(best.queryTerms)),
    };
    rows.push({ item, searchable: inUse.map(({ name }) => name.searchable).join('') });
  }
  return rows.sort((a, b) => b.item.cve_count - a.item.cve_count || compareNames(a.item, b.item));
}

function countListed(index: CveIndex, lists: Postings[]): number {
  let count = 0;
  const counted = lists.length > 1 ? new Set<number>() : null;
  for (const postings of lists) {
    postings.visit((slot) => {
      if (!index.listed.has(slot) || counted?.has(slot)) return;
      counted?.add(slot);
      count++;
    });
  }
  return count;
}

/** CPE names are all in lower case. */
function isForPeople({ product }: ShownName): boolean {
  return product !== product.toLowerCase();
}

function compareNames(a: Pick<ShownName, 'vendor' | 'product'>, b: Pick<ShownName, 'vendor' | 'product'>): number {
  return compareText(a.vendor ?? '', b.vendor ?? '') || compareText(a.product, b.product);
}
