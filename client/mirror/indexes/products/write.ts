import type { AffectedEntry, Cve } from '../../../../shared/contract/feeds/cves/schema.ts';
import { memoise } from '../../../../shared/memoise.ts';
import { identifyProducts } from '../../../../shared/names/products/identify.ts';
import { TABLES_HASH } from '../../../../shared/names/products/tables-hash.ts';
import type { Place } from '../../log/files.ts';
import type { Index, IndexBuilder } from '../index-file.ts';
import { aliasPairs, aliasTerm, describedName } from './aliases.ts';
import {
  headlineOf,
  type PackedSpelling,
  packEntry,
  packPostings,
  packSpelling,
  type StoredPosting,
} from './format.ts';
import { cpeIdentifier, purlIdentifier } from './identifiers.ts';
import { createMentions } from './mentions.ts';
import { createTermIndex, type IndexedTerm, type SpellingKey, type TermIndex } from './term-index.ts';

/** Raise this when the format or the name rules change. A change to the name tables needs no new number. */
const PRODUCT_INDEX_FORMAT = 5;

/**
 * Maps a search term to the spellings that have it. It copies what a check needs from each record, so that a check
 * reads no records.
 */
export const PRODUCT_INDEX: Index<PackedSpelling[]> = {
  name: 'products',
  version: `${PRODUCT_INDEX_FORMAT}-${TABLES_HASH}`,
  createBuilder: (addBlock) => createProductBuilder(addBlock, createTermIndex()),
};

const RECENT_ENTRIES = 10_000;
const RECENT_CPES = 2000;

/** An entry as it is stored, and the numbers of its spellings. */
type PreparedEntry = { packed: string; numbers: number[] };

export function createProductBuilder(
  addBlock: (text: string) => Place,
  termIndex: TermIndex,
): IndexBuilder<PackedSpelling[]> {
  const mentions = createMentions();
  /** Each `SpellingKey` as JSON, and its number. */
  const spellings = new Map<string, number>();
  // Many records have identical entries. Stored once, such an entry is also read and evaluated once.
  const storeEntry = memoise(addBlock, RECENT_ENTRIES);
  const numberOfCpe = memoise((cpe) => {
    const identifier = cpeIdentifier(cpe);
    return identifier ? numberOf([false, identifier]) : null;
  }, RECENT_CPES);
  let last: { affected: AffectedEntry[]; entries: PreparedEntry[] } = { affected: [], entries: [] };

  function numberOf(spelling: SpellingKey): number {
    const key = JSON.stringify(spelling);
    const known = spellings.get(key);
    if (known !== undefined) return known;
    termIndex.add(key);
    return spellings.set(key, spellings.size).size - 1;
  }

  function addCve(id: string, cve: Cve | null): void {
    if (!cve || cve.state === 'rejected' || cve.affected.length === 0) {
      mentions.startRecord(id);
      return;
    }
    mentions.startRecord(id, addBlock(JSON.stringify(headlineOf(cve))));
    if (cve.affected !== last.affected) last = { affected: cve.affected, entries: prepare(cve.affected) };
    for (const { packed, numbers } of last.entries) {
      mentions.startEntry(storeEntry(packed));
      for (const number of numbers) mentions.add(number);
    }
    // Only a record with a single entry has one.
    const described = describedName(cve);
    if (described) mentions.add(numberOf([null, described]));
  }

  function prepare(affected: AffectedEntry[]): PreparedEntry[] {
    const aliases = aliasPairs(affected);
    return affected.map((entry) => {
      const numbers = numbersOf(entry);
      for (const [one, other] of aliases) {
        if (one !== entry) continue;
        for (const { key } of identifyProducts(other))
          numbers.push(numberOf([one.vendor, one.product, aliasTerm(key)]));
      }
      return { packed: packEntry(entry), numbers };
    });
  }

  /** The entry's own name comes first. */
  function numbersOf(entry: AffectedEntry): number[] {
    const numbers = entry.product ? [numberOf([entry.vendor, entry.product])] : [];
    for (const { vendor, product } of entry.statements) {
      if (product && (product !== entry.product || vendor !== entry.vendor)) numbers.push(numberOf([vendor, product]));
    }
    for (const { cpes, purl } of entry.statements) {
      for (const cpe of cpes) {
        const number = numberOfCpe(cpe);
        if (number !== null) numbers.push(number);
      }
      const identifier = purl && purlIdentifier(purl);
      if (identifier) numbers.push(numberOf([false, identifier]));
    }
    return numbers;
  }

  function storePostings([vendor, product]: SpellingKey, postings: StoredPosting[]): string | null {
    if (postings.length === 0) return null;
    const name = vendor === false ? null : { vendor, product };
    const ownCount = postings.filter(({ own }) => own).length;
    return JSON.stringify(packSpelling({ name, postings: addBlock(packPostings(postings)), ownCount }));
  }

  return {
    add: ({ feed, id, record }) => feed === 'cves' && addCve(id, record),
    *finish() {
      const terms = termIndex.finish();
      const packed: (string | null)[] = [];
      for (const [key, number] of spellings) {
        spellings.delete(key);
        packed.push(storePostings(JSON.parse(key), mentions.postings(number)));
        yield;
      }
      return { sorted: rowsOf(terms, packed) };
    },
  };
}

/** `packed` has each spelling's JSON, made once for all its terms, or null if none of its records is left. */
function* rowsOf(terms: Iterable<IndexedTerm>, packed: (string | null)[]): Generator<[term: string, json: string]> {
  for (const [term, spellings] of terms) {
    const live = spellings.map((number) => packed[number]).filter(Boolean);
    if (live.length > 0) yield [term, `[${live.join()}]`];
  }
}
