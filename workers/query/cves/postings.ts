import { TypedFastBitSet } from 'typedfastbitset';

/** A list this long is also kept as a bitset, which is then no larger and far quicker to combine. */
const DENSE_FROM = 8192;

/** The slots of the records that have some term, in ascending order. */
export class Postings {
  private slots = new Uint32Array(2);
  private length = 0;
  private dense: TypedFastBitSet | null = null;

  /** Slots arrive in ascending order; a repeat of the last is ignored. */
  add(slot: number): void {
    if (this.length > 0 && this.slots[this.length - 1] === slot) return;
    if (this.length === this.slots.length) {
      const grown = new Uint32Array(Math.ceil(this.length * 1.5) + 2);
      grown.set(this.slots);
      this.slots = grown;
    }
    this.slots[this.length++] = slot;
    this.dense?.add(slot);
  }

  visit(visitor: (slot: number) => void): void {
    for (let index = 0; index < this.length; index++) visitor(this.slots[index] as number);
  }

  addTo(set: TypedFastBitSet): void {
    if (this.length >= DENSE_FROM) {
      this.dense ??= new TypedFastBitSet(this.slots.subarray(0, this.length));
      set.union(this.dense);
      return;
    }
    for (let index = 0; index < this.length; index++) set.add(this.slots[index] as number);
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
