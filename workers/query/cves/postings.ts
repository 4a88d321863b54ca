import { TypedFastBitSet } from 'typedfastbitset';
import { addAll, type Slots } from './slots.ts';

/** A typed array costs about 200 bytes before it holds anything, and most lists are very short. */
const TYPED_FROM = 24;
/** A list this long becomes a bitset, which is then about as small and far quicker to combine. */
const DENSE_FROM = 8192;

/** The slots of the records that have some term. */
export class Postings {
  private list: number[] | Uint32Array = [];
  private length = 0;
  private dense: Slots | null = null;

  get isDense(): boolean {
    return this.dense !== null;
  }

  /** Slots arrive in ascending order; a repeat of the last is ignored. */
  add(slot: number): void {
    if (this.dense) this.dense.add(slot);
    else if (this.length === 0 || this.list[this.length - 1] !== slot) this.append(slot);
  }

  visit(visitor: (slot: number) => void): void {
    this.dense?.forEach(visitor);
    for (let index = 0; index < this.length; index++) visitor(this.list[index] as number);
  }

  /** The set must have room for every slot. */
  addTo(set: Slots): void {
    if (this.dense) addAll(set, this.dense);
    const { words } = set;
    for (let index = 0; index < this.length; index++) {
      const slot = this.list[index] as number;
      words[slot >>> 5] = (words[slot >>> 5] as number) | (1 << slot);
    }
  }

  private append(slot: number): void {
    if (this.length === this.list.length) this.list = this.withMoreRoom();
    this.list[this.length++] = slot;
    if (this.length < DENSE_FROM) return;
    this.dense = new TypedFastBitSet(this.list.slice(0, this.length));
    this.list = [];
    this.length = 0;
  }

  private withMoreRoom(): number[] | Uint32Array {
    const room = Math.ceil(this.length * 1.5) + 1;
    const grown = room < TYPED_FROM ? new Array<number>(room) : new Uint32Array(room);
    for (let index = 0; index < this.length; index++) grown[index] = this.list[index] as number;
    return grown;
  }
}

export function postingsFor(lists: Map<string, Postings>, term: string): Postings {
  let postings = lists.get(term);
  if (!postings) {
    postings = new Postings();
    lists.set(term, postings);
  }
  return postings;
}
