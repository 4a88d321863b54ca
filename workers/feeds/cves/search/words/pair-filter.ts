import type { DocSet } from '../doc-set.ts';

const SLOT_BITS = 9;
/** A block holds this many words of a `DocSet` for each slot, side by side, so that a search reads memory in runs. */
const RUN_BITS = 7;
const RUN = 2 ** RUN_BITS;

/**
 * A Bloom filter of each record's adjacent words, 64 bytes a record. Most records have both "of" and "the", but few
 * have "the of", and this rules out most of the others without reading their text.
 */
export class PairFilter {
  private readonly blocks: Int32Array[] = [];

  /** Documents must be added in the order of their numbers. */
  add(doc: number, words: Int32Array): void {
    if (doc >>> (5 + RUN_BITS) === this.blocks.length) this.blocks.push(new Int32Array(RUN << SLOT_BITS));
    const block = this.blocks.at(-1) as Int32Array;
    const offset = (doc >>> 5) % RUN;
    for (let place = 1; place < words.length; place++)
      (block[runOf(words[place - 1] as number, words[place] as number) + offset] as number) |= 1 << doc;
  }

  /** Filters `docs` in place. It keeps every document that has the pair, and some that do not. */
  narrow({ words }: DocSet, first: number, second: number): void {
    const run = runOf(first, second);
    for (const [number, block] of this.blocks.entries()) {
      const start = number * RUN;
      for (let offset = 0, end = Math.min(RUN, words.length - start); offset < end; offset++)
        (words[start + offset] as number) &= block[run + offset] as number;
    }
  }
}

/** Where the pair's slot starts within a block. */
function runOf(first: number, second: number): number {
  return (Math.imul(Math.imul(first + 1, 0x85ebca6b) ^ second, 0x9e3779b1) >>> (32 - SLOT_BITS)) << RUN_BITS;
}
