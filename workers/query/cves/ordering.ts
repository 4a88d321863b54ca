import { compareText } from '../../../shared/text.ts';
import { noSlots, type Slots } from './slots.ts';

/** Ranking one match costs about as much as this many steps along the order. */
const STEPS_PER_MATCH = 8;

/** The live slots, newest first and undated last, with the higher id first in a tie. */
export class Ordering {
  private readonly ids: string[];
  private readonly published: number[];
  private readonly live: Slots;
  private order = new Uint32Array(0);
  /** Each slot's place in `order`. */
  private rank = new Uint32Array(0);
  private version = 0;

  constructor(ids: string[], published: number[], live: Slots) {
    this.ids = ids;
    this.published = published;
    this.live = live;
  }

  page(matches: Slots, total: number, offset: number, limit: number, version: number): number[] {
    if (version !== this.version) this.absorbChanges();
    this.version = version;
    const count = Math.min(limit, total - offset);
    return this.walk(matches, offset, count, total * STEPS_PER_MATCH) ?? this.pickByRank(matches, offset, count);
  }

  /** Quick when the matches are many and evenly spread. Null if the page does not lie within so many steps. */
  private walk({ words }: Slots, offset: number, count: number, steps: number): number[] | null {
    const { order } = this;
    const page: number[] = [];
    let met = 0;
    for (let place = 0, end = Math.min(steps, order.length); place < end; place++) {
      const slot = order[place] as number;
      const isMatch = ((words[slot >>> 5] as number) >>> slot) & 1;
      met += isMatch;
      if (met > offset && isMatch && page.push(slot) === count) return page;
    }
    return null;
  }

  private pickByRank(matches: Slots, offset: number, count: number): number[] {
    const ranks = noSlots(this.order.length);
    matches.forEach((slot) => {
      ranks.add(this.rank[slot] as number);
    });
    return ranks
      .array()
      .slice(offset, offset + count)
      .map((rank) => this.order[rank] as number);
  }

  /** Sorts only the new slots and merges them in, so that keeping up with an import stays cheap. */
  private absorbChanges(): void {
    const added: number[] = [];
    for (let slot = this.rank.length; slot < this.ids.length; slot++) if (this.live.has(slot)) added.push(slot);
    added.sort((a, b) => this.compare(a, b));

    const order = new Uint32Array(this.order.length + added.length);
    const rank = new Uint32Array(this.ids.length);
    let size = 0;
    let next = 0;
    const place = (slot: number): void => {
      rank[slot] = size;
      order[size++] = slot;
    };
    for (const slot of added) {
      for (const end = this.placeOf(slot); next < end; next++) this.placeIfLive(next, place);
      place(slot);
    }
    for (; next < this.order.length; next++) this.placeIfLive(next, place);
    this.order = order.subarray(0, size);
    this.rank = rank;
  }

  private placeIfLive(index: number, place: (slot: number) => void): void {
    const slot = this.order[index] as number;
    if (this.live.has(slot)) place(slot);
  }

  /** How many slots of the present order come before this one. */
  private placeOf(slot: number): number {
    let [low, high] = [0, this.order.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.compare(this.order[middle] as number, slot) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private compare(a: number, b: number): number {
    const [timeA, timeB] = [this.published[a] as number, this.published[b] as number];
    if (timeA !== timeB) return timeA > timeB ? -1 : 1;
    return compareText(this.ids[b] as string, this.ids[a] as string);
  }
}
