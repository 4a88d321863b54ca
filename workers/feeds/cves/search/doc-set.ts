import { TypedFastBitSet } from 'typedfastbitset';

const GROWTH_WORDS = 2048;

/** A bitset of document numbers. A document is one revision of a record, numbered in the order of indexing. */
export type DocSet = TypedFastBitSet;

/** An empty set with room for `count` documents. */
export function emptyDocSet(count: number): DocSet {
  return TypedFastBitSet.fromWords(new Uint32Array((count + 32) >>> 5));
}

/** Adds a document, and grows the set by a fixed step. Its own `add` doubles it, which would waste a third of the memory. */
export function addDoc(set: DocSet, doc: number): void {
  const place = doc >>> 5;
  if (place >= set.words.length) {
    const grown = new Uint32Array(place + GROWTH_WORDS);
    grown.set(set.words);
    set.words = grown;
  }
  (set.words[place] as number) |= 1 << doc;
}

let borrowed = emptyDocSet(0);

/** As `emptyDocSet`, but the next call takes the set back. Allocating one costs more than most uses of it. */
export function borrowedDocSet(count: number): DocSet {
  if (borrowed.words.length === (count + 32) >>> 5) borrowed.words.fill(0);
  else borrowed = emptyDocSet(count);
  return borrowed;
}

/** A union that never grows `set`. A plain one would also allocate the spare capacity of `more`. */
export function addAll(set: DocSet, more: DocSet): DocSet {
  return set.union(TypedFastBitSet.fromWords(more.words.subarray(0, set.words.length)));
}

/** Filters `docs` in place, and returns it. */
export function keep(docs: DocSet, holds: (doc: number) => boolean): DocSet {
  const { words } = docs;
  for (let place = 0; place < words.length; place++) {
    let kept = words[place] as number;
    for (let left = kept | 0; left !== 0; left &= left - 1) {
      const bit = left & -left;
      if (!holds((place << 5) + 31 - Math.clz32(bit))) kept ^= bit;
    }
    words[place] = kept;
  }
  return docs;
}
