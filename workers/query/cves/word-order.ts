import { keep, type Slots } from './slots.ts';

const BLOCK_WORDS = 2 ** 20;

/** Each record's words in order, by number, to check phrases against. */
export class WordOrder {
  /** Fixed blocks rather than one growing array, which would be copied whole again and again. */
  private readonly blocks: Uint32Array[] = [];
  private blockUsed = 0;
  /** By slot: the block, and the start and end within it. */
  private readonly places: number[] = [];

  /** Room for the next slot's words, which the caller fills in. */
  append(length: number): Uint32Array {
    let block = this.blocks.at(-1);
    if (!block || this.blockUsed + length > block.length) {
      block = new Uint32Array(Math.max(BLOCK_WORDS, length));
      this.blocks.push(block);
      this.blockUsed = 0;
    }
    const start = this.blockUsed;
    this.blockUsed += length;
    this.places.push(this.blocks.length - 1, start, this.blockUsed);
    return block.subarray(start, this.blockUsed);
  }

  /** Keeps the slots that have the `leading` words in a row, followed by one of `last`. */
  keepWithPhrase(slots: Slots, leading: number[], last: Set<number>): Slots {
    const { blocks, places } = this;
    const [first] = leading;
    return keep(slots, (slot) => {
      const block = blocks[places[3 * slot] as number] as Uint32Array;
      const end = (places[3 * slot + 2] as number) - leading.length;
      for (let start = places[3 * slot + 1] as number; start < end; start++) {
        if (block[start] !== first) continue;
        let matched = 1;
        while (matched < leading.length && block[start + matched] === leading[matched]) matched++;
        if (matched === leading.length && last.has(block[start + matched] as number)) return true;
      }
      return false;
    });
  }
}
