import { Dictionary } from '../dictionary.ts';
import { addAll, type DocSet, emptyDocSet } from '../doc-set.ts';
import { PASSAGE_BREAK } from '../entry.ts';
import { PostingLists } from '../posting-lists.ts';
import type { Spend } from '../work-budget.ts';
import { CommonPhrases, LONGEST_COMMON_PHRASE } from './common-phrases.ts';
import { PairFilter } from './pair-filter.ts';
import { WordOrder } from './word-order.ts';

/** Finding one of the words that a prefix stands for, and its list, in steps of the work budget. */
const STEPS_PER_WORD = 100;
const START_LENGTH = 3;

/** Which records have which words and phrases. Words are known by number. */
export class WordIndex {
  private readonly words = new Dictionary();
  /** A token between two passages, so that no phrase matches across them. */
  private readonly passageBreak = this.words.intern(PASSAGE_BREAK);
  private readonly postings = new PostingLists();
  /** Words by their first characters, which narrows the search for a prefix. */
  private readonly byStart = new Map<string, number[]>();
  private readonly order = new WordOrder();
  private readonly pairs = new PairFilter();
  private readonly phrases: CommonPhrases = new CommonPhrases(this);
  private docCount = 0;

  add(doc: number, text: string): void {
    const known = this.words.size;
    const words = this.words.internWords(text);
    for (let word = known; word < this.words.size; word++) this.indexByStart(word);
    this.docCount = doc + 1;
    this.order.append(words);
    this.pairs.add(doc, words);
    for (let place = 0; place < words.length; place++) {
      const word = words[place] as number;
      if (word !== this.passageBreak && this.postings.add(word, doc)) this.phrases.noteCommon(word);
    }
    this.phrases.add(doc, words);
  }

  /** Keeps the documents that have these words in a row. The last may be a prefix. */
  narrow(docs: DocSet, words: string[], isPrefix: boolean, spend: Spend): DocSet {
    const leading = words.slice(0, -1).flatMap((word) => this.words.find(word));
    if (leading.length < words.length - 1) return docs.intersection(emptyDocSet(0));
    const last = words.at(-1) ?? '';
    return this.narrowToPhrase(docs, leading, isPrefix ? this.wordsStarting(last) : this.words.find(last), spend);
  }

  docsWith(phrase: number[]): DocSet {
    const docs = addAll(emptyDocSet(this.docCount), this.docsOf(phrase.slice(0, 1)));
    return this.narrowToPhrase(docs, phrase.slice(0, -1), phrase.slice(-1), () => {});
  }

  private narrowToPhrase(docs: DocSet, leading: number[], last: number[], spend: Spend): DocSet {
    const exact = last.length === 1 ? [...leading, ...last] : leading;
    const whole = last.length === 1 && this.phrases.docsOf(exact);
    if (whole) return docs.intersection(whole);
    spend(last.length * STEPS_PER_WORD + this.postings.entriesIn([...leading, ...last], this.docCount));
    for (const [start, word] of leading.entries()) {
      const part = (length: number): DocSet | null => this.phrases.docsOf(exact.slice(start, start + length));
      docs.intersection(part(LONGEST_COMMON_PHRASE) ?? part(2) ?? this.docsOf([word]));
      const next = exact[start + 1];
      if (next !== undefined) this.pairs.narrow(docs, word, next);
      spend(docs.words.length);
    }
    docs.intersection(this.docsOf(last));
    return leading.length === 0 ? docs : this.order.keepWithPhrase(docs, leading, last, spend);
  }

  private docsOf(words: number[]): DocSet {
    return this.postings.inAny(words, this.docCount);
  }

  private wordsStarting(prefix: string): number[] {
    const siblings = this.byStart.get(prefix.slice(0, START_LENGTH)) ?? [];
    if (prefix.length > START_LENGTH) return siblings.filter(this.words.beginsWith(prefix));
    if (prefix.length === START_LENGTH) return siblings;
    const found: number[] = [];
    for (const [start, words] of this.byStart) if (start.startsWith(prefix)) for (const word of words) found.push(word);
    return found;
  }

  private indexByStart(word: number): void {
    const start = this.words.textOf(word).slice(0, START_LENGTH);
    const siblings = this.byStart.get(start);
    if (siblings) siblings.push(word);
    else this.byStart.set(start, [word]);
  }
}
