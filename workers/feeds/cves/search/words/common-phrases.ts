import { addDoc, type DocSet } from '../doc-set.ts';
import { withRoom } from '../with-room.ts';

/** A phrase that occurs this often gets a document set of its own. */
const COMMON_FROM = 4096;
/** A whole catalogue has about 500 common words. Any past this many are left out. */
const MAX_RANKS = 1024;
export const LONGEST_COMMON_PHRASE = 3;

/** A common word or phrase. `counts` and `longer` are indexed by the rank of the next word. */
interface Phrase {
  /** Null for a single word. */
  docs: DocSet | null;
  counts: Uint16Array;
  longer: Array<Phrase | undefined>;
}

/** Gives the documents so far that have a phrase. */
export interface PhraseSearch {
  docsWith(phrase: number[]): DocSet;
}

/**
 * The records of each very common phrase of two or three words. Without them, "denial of service" would be checked
 * against the word order of a fifth of the catalogue.
 */
export class CommonPhrases {
  /** By word number: its place among the common words, from 1; else 0. */
  private ranks = new Int32Array(0);
  /** The common words, by rank. */
  private readonly words: Array<Phrase | undefined> = [undefined];
  private readonly search: PhraseSearch;

  constructor(search: PhraseSearch) {
    this.search = search;
  }

  /** Marks a word as common. Only phrases made wholly of common words are counted. */
  noteCommon(word: number): void {
    if (this.words.length === MAX_RANKS) return;
    this.ranks = withRoom(this.ranks, word + 1);
    this.ranks[word] = this.words.push(newPhrase(null)) - 1;
  }

  add(doc: number, words: Int32Array): void {
    // The common word and the common pair that end just before this place.
    let word: Phrase | undefined;
    let pair: Phrase | undefined;
    for (let place = 0; place < words.length; place++) {
      const rank = this.rankOf(words[place] as number);
      if (pair && rank) addTo(this.extend(pair, rank, words, place - 2, place), doc);
      pair = word && rank ? this.extend(word, rank, words, place - 1, place) : undefined;
      addTo(pair, doc);
      word = this.words[rank];
    }
  }

  /** Null for a phrase that is not common. */
  docsOf([first = 0, ...rest]: number[]): DocSet | null {
    let phrase = this.words[this.rankOf(first)];
    for (const word of rest) phrase = phrase?.longer[this.rankOf(word)];
    return phrase?.docs ?? null;
  }

  private rankOf(word: number): number {
    return word < this.ranks.length ? (this.ranks[word] as number) : 0;
  }

  /** Counts `phrase` plus the next word, which is `words[first..last]`, and returns that phrase if it is common. */
  private extend(phrase: Phrase, rank: number, words: Int32Array, first: number, last: number): Phrase | undefined {
    const count = phrase.counts[rank] as number;
    if (count < COMMON_FROM) {
      phrase.counts[rank] = count + 1;
      return undefined;
    }
    phrase.longer[rank] ??= newPhrase(this.search.docsWith([...words.subarray(first, last + 1)]));
    return phrase.longer[rank];
  }
}

function addTo(phrase: Phrase | undefined, doc: number): void {
  if (phrase?.docs) addDoc(phrase.docs, doc);
}

function newPhrase(docs: DocSet | null): Phrase {
  return { docs, counts: new Uint16Array(MAX_RANKS), longer: [] };
}
