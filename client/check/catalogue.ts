import type { AffectedEntry } from '../../shared/contract/cve.ts';
import { type Place, readAt, readWhole } from '../mirror/files.ts';
import type { Headline, Posting, Spelling } from '../mirror/product-index.ts';
import type { OpenSegment } from '../mirror/read-segments.ts';
import { openTable, type Table } from '../mirror/table.ts';
import { hasCurrentTerms, termLines } from '../mirror/terms.ts';

/** One spelling in one segment. */
export interface Listing {
  spelling: Spelling;
  part: Part;
}

/** One live record's entry under a spelling. */
export interface Hit {
  id: string;
  own: boolean;
  headline(): Headline;
  entry(): AffectedEntry;
}

export interface Catalogue {
  find(terms: string[]): Listing[];
  /** The listings of the first `limit` terms of each segment that begin so. */
  findByPrefix(prefix: string, limit: number): Listing[];
  hits(listing: Listing): Hit[];
}

interface Part {
  products: number;
  terms: Table<Spelling[]>;
  /** The ids that a later segment changes or deletes. */
  replaced: Set<string>;
}

const CVES = 'cves/';

/** The mirror's product index, over all its segments. */
export async function openCatalogue(newestFirst: OpenSegment[]): Promise<Catalogue> {
  const parts = await openParts(newestFirst);
  const headlines = new Map<string, Headline>();
  // Many records say the very same of a product; one object for them all lets a verdict be reused.
  const entries = new Map<string, AffectedEntry>();
  const hitLists = new Map<string, Hit[]>();
  const readText = ({ products }: Part, place: Place): string => readAt(products, place).toString();

  function readHits({ spelling: [, , postings], part }: Listing): Hit[] {
    const live = (JSON.parse(readText(part, postings)) as Posting[]).filter(([id]) => !part.replaced.has(id));
    return live.map(([id, own, headline, entry]) => ({
      id,
      own,
      headline: () => remembered(headlines, id, () => JSON.parse(readText(part, headline))),
      entry() {
        const text = readText(part, entry);
        return remembered(entries, text, () => JSON.parse(text));
      },
    }));
  }

  const listings = (spellingsOf: (part: Part) => Spelling[]): Listing[] =>
    parts.flatMap((part) => {
      const distinct = new Map(spellingsOf(part).map((spelling) => [spelling[2][0], spelling]));
      return [...distinct.values()].map((spelling) => ({ spelling, part }));
    });

  return {
    find: (terms) => listings((part) => terms.flatMap((term) => part.terms.get(term) ?? [])),
    findByPrefix: (prefix, limit) => listings((part) => firstValues(part.terms.startingWith(prefix), limit)),
    hits: (listing) => remembered(hitLists, `${listing.part.products}/${listing.spelling[2]}`, () => readHits(listing)),
  };
}

export function remembered<Key, Value>(memory: Map<Key, Value>, key: Key, compute: () => Value): Value {
  const value = memory.get(key) ?? compute();
  memory.set(key, value);
  return value;
}

async function openParts(newestFirst: OpenSegment[]): Promise<Part[]> {
  const parts: Part[] = [];
  const later = new Set<string>();
  for (const segment of newestFirst) {
    const terms = await readTerms(segment);
    parts.push({ products: segment.files.products, terms: openTable(() => terms), replaced: new Set(later) });
    if (segment === newestFirst.at(-1)) break;
    for (const [address] of segment.ids.startingWith(CVES)) later.add(address.slice(CVES.length));
  }
  return parts;
}

/** A check never writes, so after an upgrade it derives the terms itself until the next update stores them. */
async function readTerms({ stored, files }: OpenSegment): Promise<Buffer> {
  if (hasCurrentTerms(stored)) return readWhole(files.terms);
  const lines = await termLines(JSON.parse(readWhole(files.spellings).toString()));
  return Buffer.from([...lines, ''].join('\n'));
}

function firstValues(rows: Iterable<[string, Spelling[]]>, limit: number): Spelling[] {
  const found: Spelling[][] = [];
  for (const [, spellings] of rows) if (found.push(spellings) >= limit) break;
  return found.flat();
}
