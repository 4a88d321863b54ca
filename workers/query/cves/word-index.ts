import { PASSAGE_BREAK } from '../../catalogue/cves/search.ts';
import { CommonPhrases, LONGEST_COMMON_PHRASE } from './common-phrases.ts';
import { Postings } from './postings.ts';
import { noSlots, type Slots } from './slots.ts';
import { WordOrder } from './word-order.ts';

/** The number that stands between two passages, where no phrase may run on. */
const BREAK = 0;

/** Which records have which words and phrases. Words are known by number. */
export class WordIndex {
  private readonly numbers = new Map<string, number>([[PASSAGE_BREAK, BREAK]]);
  /** By number, as are the next two. */
  private readonly spellings = [PASSAGE_BREAK];
  /** Most words occur in one record only, and then just its slot is kept. */
  private readonly postings: Array<Postings | number> = [-1];
  /** See `CommonPhrases`. */
  private readonly ranks = [0];
  /** Words by their first two characters, which narrows the search for a prefix. */
  private readonly byStart = new Map<string, number[]>();
  private readonly order = new WordOrder();
  private readonly phrases = new CommonPhrases(([first = BREAK, ...rest]) =>
    this.narrowToPhrase(this.slotsOf([first]), [first, ...rest.slice(0, -1)], rest.slice(-1)),
  );
  private slotCount = 0;

  add(slot: number, text: string): void {
    const words = text === '' ? [] : text.split(' ');
    const numbers = this.order.append(words.length);
    const ranks = words.map((word, place) => {
      numbers[place] = this.file(word, slot);
      return this.ranks[numbers[place]] as number;
    });
    this.slotCount = slot + 1;
    this.phrases.add(slot, numbers, ranks);
  }

  /** Keeps the slots that have these words in a row. The last may be a prefix. */
  narrow(slots: Slots, words: string[], isPrefix: boolean): Slots {
    const leading = words.slice(0, -1).flatMap((word) => this.numbersOf(word));
    const last = isPrefix ? this.numbersStarting(words.at(-1) ?? '') : this.numbersOf(words.at(-1) ?? '');
    if (leading.length < words.length - 1) return slots.intersection(noSlots(0));
    return this.narrowToPhrase(slots, leading, last);
  }

  private narrowToPhrase(slots: Slots, leading: number[], last: number[]): Slots {
    const exact = last.length === 1 ? [...leading, ...last] : leading;
    const whole = last.length === 1 && this.phrases.slotsOf(exact);
    if (whole) return slots.intersection(whole);
    for (const [start, word] of leading.entries()) {
      const parts = [LONGEST_COMMON_PHRASE, 2].map((length) =>
        this.phrases.slotsOf(exact.slice(start, start + length)),
      );
      slots.intersection(parts[0] ?? parts[1] ?? this.slotsOf([word]));
    }
    slots.intersection(this.slotsOf(last));
    return leading.length === 0 ? slots : this.order.keepWithPhrase(slots, leading, new Set(last));
  }

  /** The slots that have any of these words. */
  private slotsOf(numbers: number[]): Slots {
    const set = noSlots(this.slotCount);
    for (const number of numbers) {
      const postings = this.postings[number] as Postings | number;
      if (typeof postings === 'number') set.add(postings);
      else postings.addTo(set);
    }
    return set;
  }

  private numbersOf(word: string): number[] {
    const number = this.numbers.get(word);
    return number ? [number] : [];
  }

  private numbersStarting(prefix: string): number[] {
    if (prefix.length === 1) return [...this.byStart].flatMap(([start, all]) => (start.startsWith(prefix) ? all : []));
    const numbers = this.byStart.get(prefix.slice(0, 2)) ?? [];
    return prefix.length === 2 ? numbers : numbers.filter((number) => this.spellings[number]?.startsWith(prefix));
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
    if (postings.isDense) this.ranks[number] ||= this.phrases.rank(number);
    return number;
  }

  private learn(piece: string, slot: number): number {
    // A copy, since V8's substring would keep its record's whole text alive.
    const word = Buffer.from(piece).toString();
    const number = this.postings.push(slot) - 1;
    this.numbers.set(word, number);
    this.spellings.push(word);
    this.ranks.push(0);
    const siblings = this.byStart.get(word.slice(0, 2));
    if (siblings) siblings.push(number);
    else this.byStart.set(word.slice(0, 2), [number]);
    return number;
  }
}
