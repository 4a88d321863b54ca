import { type DocSet, keep } from '../doc-set.ts';
import type { Spend } from '../work-budget.ts';

const BLOCK_UNITS = 2 ** 21;
/** Like a UTF-16 surrogate pair: a number from `LEAD` up takes two units, from ranges that single units never use. */
const LEAD = 0xc000;
const TRAIL = 0xe000;
const HALF_BITS = 13;
const HALF_MASK = 2 ** HALF_BITS - 1;
/** Fetching a record's text from memory, and looking up the word after a match, in steps of the work budget. */
const [STEPS_PER_RECORD, STEPS_PER_LOOKUP] = [20, 10];

/** Each record's words in order, by number, to check phrases against. Nearly every word takes two bytes. */
export class WordOrder {
  /** Fixed blocks rather than one growing array, which would be copied whole again and again. */
  private readonly blocks: Uint16Array[] = [];
  private blockUsed = 0;
  /** By document: the block, and the start and end within it. */
  private readonly places: number[] = [];

  /** Documents must be appended in the order of their numbers. */
  append(words: Int32Array): void {
    let block = this.blocks.at(-1);
    if (!block || this.blockUsed + 2 * words.length > block.length) {
      block = new Uint16Array(Math.max(BLOCK_UNITS, 2 * words.length));
      this.blocks.push(block);
      this.blockUsed = 0;
    }
    const start = this.blockUsed;
    this.blockUsed = encode(words, block, start);
    this.places.push(this.blocks.length - 1, start, this.blockUsed);
  }

  /** Keeps the documents that have the `leading` words in a row, followed by one of `last`. */
  keepWithPhrase(docs: DocSet, leading: number[], last: number[], spend: Spend): DocSet {
    const { blocks, places } = this;
    const exact = last.length === 1 ? [...leading, ...last] : leading;
    const endings = last.length === 1 ? null : new Set(last);
    const units = new Uint16Array(2 * exact.length);
    const length = encode(Int32Array.from(exact), units, 0);
    const first = units[0] as number;
    return keep(docs, (doc) => {
      const block = blocks[places[3 * doc] as number] as Uint16Array;
      const end = (places[3 * doc + 2] as number) - length + (endings ? 0 : 1);
      let start = places[3 * doc + 1] as number;
      let steps = STEPS_PER_RECORD - start;
      for (; start < end; start++) {
        if (block[start] !== first) continue;
        let matched = 1;
        while (matched < length && block[start + matched] === units[matched]) matched++;
        steps += matched === length && endings ? matched + STEPS_PER_LOOKUP : matched;
        if (matched === length && (!endings || endings.has(decode(block, start + length)))) break;
      }
      spend(steps + start);
      return start < end;
    });
  }
}

/** Returns the index after the last unit written. */
function encode(words: Int32Array, units: Uint16Array, start: number): number {
  let place = start;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as number;
    if (word >= LEAD) units[place++] = LEAD | (word >>> HALF_BITS);
    units[place++] = word >= LEAD ? TRAIL | (word & HALF_MASK) : word;
  }
  return place;
}

function decode(units: Uint16Array, place: number): number {
  const unit = units[place] as number;
  return unit < LEAD ? unit : ((unit & HALF_MASK) << HALF_BITS) | ((units[place + 1] as number) & HALF_MASK);
}
