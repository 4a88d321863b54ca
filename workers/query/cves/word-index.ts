import type { TypedFastBitSet } from 'typedfastbitset';
import { PASSAGE_BREAK } from '../../catalogue/cves/search.ts';
import { Postings } from './postings.ts';

const BLOCK_WORDS = 2 ** 20;
/** The number that stands between two passages, where no phrase may run on. */
const BREAK = 0;

/** Which records have which words, and each record's words in order, by number, to check phrases against. */
export class WordIndex {
  private readonly numbers = new Map<string, number>([[PASSAGE_BREAK, BREAK]]);
  /** By word number. Most words occur in one record only, and then just its slot is kept. */
  private readonly postings: Array<Postings | number> = [-1];
  /** Words by their first two characters, which narrows the search for a prefix. */
  private readonly byStart = new Map<string, string[]>();
  /** Fixed blocks rather than one growing array, which would be copied whole again and again. */
  private readonly blocks: Uint32Array[] = [];
  private blockUsed = 0;
  /** By slot: the block, and the start and end within it. */
  private readonly places: number[] = [];

  add(slot: number, text: string): void {
    const words = text === '' ? [] : text.split(' ');
    const block = this.blockWithRoom(words.length);
    this.places.push(this.blocks.length - 1, this.blockUsed, this.blockUsed + words.length);
    for (const word of words) block[this.blockUsed++] = this.file(word, slot);
  }

  /** The numbers of the word, or of all the words that begin with it. */
  lookUp(word: string, isPrefix: boolean): number[] {
    const found = isPrefix ? this.wordsStarting(word) : [word];
    return found.flatMap((one) => this.numbers.get(one) ?? []);
  }

  addSlotsOf(numbers: number[], set: TypedFastBitSet): TypedFastBitSet {
    for (const number of numbers) {
      const postings = this.postings[number];
      if (typeof postings === 'number') set.add(postings);
      else postings?.addTo(set);
    }
    return set;
  }

  /** Whether the record has the `leading` words in a row, followed by one of `last`. */
  hasPhrase(slot: number, leading: number[], last: Set<number>): boolean {
    const block = this.blocks[this.places[3 * slot] as number] as Uint32Array;
    const end = (this.places[3 * slot + 2] as number) - leading.length;
    const [first] = leading;
    for (let start = this.places[3 * slot + 1] as number; start < end; start++) {
      if (block[start] !== first) continue;
      let matched = 1;
      while (matched < leading.length && block[start + matched] === leading[matched]) matched++;
      if (matched === leading.length && last.has(block[start + matched] as number)) return true;
    }
    return false;
  }

  private wordsStarting(prefix: string): string[] {
    if (prefix.length > 1) return this.byStart.get(prefix.slice(0, 2))?.filter((word) => word.startsWith(prefix)) ?? [];
    return [...this.byStart].flatMap(([start, words]) => (start.startsWith(prefix) ? words : []));
  }

  private file(word: string, slot: number): number {
    const number = this.numbers.get(word);
    if (number === undefined) return this.learn(word, slot);
    let postings = this.postings[number] as Postings | number;
    if (number === BREAK || postings === slot) return number;
    if (typeof postings === 'number') {
      const only = postings;
      postings = new Postings();
      postings.add(only);
      this.postings[number] = postings;
    }
    postings.add(slot);
    return number;
  }

  private learn(piece: string, slot: number): number {
    // A copy, since V8's substring would keep its record's whole text alive.
    const word = Buffer.from(piece).toString();
    const number = this.postings.push(slot) - 1;
    this.numbers.set(word, number);
    const siblings = this.byStart.get(word.slice(0, 2));
    if (siblings) siblings.push(word);
    else this.byStart.set(word.slice(0, 2), [word]);
    return number;
  }

  private blockWithRoom(length: number): Uint32Array {
    const current = this.blocks.at(-1);
    if (current && this.blockUsed + length <= current.length) return current;
    const block = new Uint32Array(Math.max(BLOCK_WORDS, length));
    this.blocks.push(block);
    this.blockUsed = 0;
    return block;
  }
}
