import type { DocSet } from './doc-set.ts';

/** What a column holds for a record with no value. It sorts last, and lies in no range. */
export const NO_VALUE = Number.NEGATIVE_INFINITY;

/** A number for each document, such as its score or a date. */
export class NumberColumn {
  readonly values: number[] = [];
  /** Bounds of each 32 documents' values. Neighbours tend to have like dates, so most groups pass or fail whole. */
  private readonly lows: number[] = [];
  private readonly highs: number[] = [];

  /** `doc` is one that has a value already, or the next. */
  set(doc: number, value: number): void {
    const group = doc >>> 5;
    this.values[doc] = value;
    this.lows[group] = Math.min(this.lows[group] ?? value, value);
    this.highs[group] = Math.max(this.highs[group] ?? value, value);
  }

  /** Filters `docs` in place to values from `low` to `high` inclusive. */
  keepBetween(docs: DocSet, low: number, high: number): DocSet {
    const { values, lows, highs } = this;
    const { words } = docs;
    for (let group = 0; group < lows.length; group++) {
      const least = lows[group] as number;
      const most = highs[group] as number;
      if (least >= low && most <= high) continue;
      let inside = 0;
      if (most >= low && least <= high)
        for (let left = (words[group] as number) | 0; left !== 0; left &= left - 1) {
          const bit = 31 - Math.clz32(left & -left);
          const value = values[(group << 5) + bit] as number;
          inside |= (+(value >= low) & +(value <= high)) << bit;
        }
      words[group] = inside;
    }
    return docs;
  }
}
