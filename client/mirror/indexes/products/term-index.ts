import { indexTerms } from '../../../../shared/names/products/terms.ts';
import { column, NONE } from '../column.ts';
import { firstWordTerm } from './aliases.ts';

/** A vendor and product as written, or `false` and a CPE or purl term. An alias also has the term that it is indexed by. */
export type SpellingKey = [vendor: string | null | false, product: string, aliasOf?: string];

/** Indexes spellings by their search terms. It takes and gives plain data, so that another thread can do the work. */
export interface TermIndex {
  /** Takes a `SpellingKey` as JSON. Spellings are numbered from 0 as they are added. */
  add(key: string): void;
  /** Every term, in order. */
  finish(): Iterable<IndexedTerm>;
}

export type IndexedTerm = [term: string, spellings: number[]];

export function createTermIndex(): TermIndex {
  /** A term's spellings are a chain, from its last link through each one's `previous`. */
  const lastLinks = new Map<string, number>();
  const links = { spelling: column(), previous: column() };
  let count = 0;
  return {
    add(key) {
      for (const term of termsOf(JSON.parse(key))) {
        links.previous.push(lastLinks.get(term) ?? NONE);
        lastLinks.set(term, links.spelling.size());
        links.spelling.push(count);
      }
      count++;
    },
    *finish() {
      for (const term of [...lastLinks.keys()].sort()) {
        const spellings = [];
        for (let link = lastLinks.get(term) ?? NONE; link !== NONE; link = links.previous.at(link))
          spellings.push(links.spelling.at(link));
        yield [term, spellings.reverse()];
      }
    },
  };
}

function termsOf([vendor, product, aliasOf]: SpellingKey): string[] {
  if (aliasOf) return [aliasOf];
  if (vendor === false) return [product];
  const terms = indexTerms({ vendor, product });
  return vendor === null ? [...terms, firstWordTerm(product)] : terms;
}
