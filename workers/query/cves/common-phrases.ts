import type { Slots } from './slots.ts';

/** A phrase that has been met this often gets a set of its own. */
const COMMON_FROM = 8192;
export const LONGEST_COMMON_PHRASE = 3;

interface Phrase {
  count: number;
  /** Null until it is common. */
  slots: Slots | null;
  /** By the next word's rank. */
  longer: Array<Phrase | undefined>;
}

/**
 * The records of each very common phrase of two or three words. Without them, "denial of service" would be checked
 * against the word order of a fifth of the catalogue.
 */
export class CommonPhrases {
  /** By word number: its place among the common words, from 1. Only their phrases are counted. */
  private readonly ranks = new Map<number, number>();
  /** By rank. */
  private readonly words: Phrase[] = [newPhrase()];
  private readonly search: (phrase: number[]) => Slots;

  /** `search` gives the slots so far that have a phrase. */
  constructor(search: (phrase: number[]) => Slots) {
    this.search = search;
  }

  /** Notes that a word has become common, and gives its rank. */
  rank(word: number): number {
    this.ranks.set(word, this.words.length);
    return this.words.push(newPhrase()) - 1;
  }

  /** `ranks` has the rank of each of the slot's `words`, or 0. */
  add(slot: number, words: Uint32Array, ranks: number[]): void {
    for (let start = 0; start < words.length - 1; start++) {
      if (ranks[start] === 0) continue;
      let phrase = this.words[ranks[start] as number] as Phrase;
      const limit = Math.min(start + LONGEST_COMMON_PHRASE, words.length);
      for (let last = start + 1; last < limit && ranks[last] !== 0; last++) {
        phrase = phrase.longer[ranks[last] as number] ??= newPhrase();
        if (!phrase.slots && ++phrase.count < COMMON_FROM) break;
        phrase.slots ??= this.search([...words.subarray(start, last + 1)]);
        phrase.slots.add(slot);
      }
    }
  }

  /** Null for a phrase that is not common. */
  slotsOf([first = 0, ...rest]: number[]): Slots | null {
    let phrase = this.words[this.ranks.get(first) ?? 0];
    for (const word of rest) phrase = phrase?.longer[this.ranks.get(word) ?? 0];
    return phrase?.slots ?? null;
  }
}

function newPhrase(): Phrase {
  return { count: 0, slots: null, longer: [] };
}
