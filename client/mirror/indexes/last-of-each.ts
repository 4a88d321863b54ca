/**
 * Of `count` items numbered from 0, the last one with each key, in the keys' order. A snapshot's records come nearly
 * sorted, so this costs less time and far less memory than a map of their ids.
 */
export function lastOfEach(count: number, compare: (one: number, other: number) => number): number[] {
  // The sort is stable, so equal items keep their order.
  const order = Array.from({ length: count }, (_, item) => item).sort(compare);
  return order.filter((item, at) => at === count - 1 || compare(item, order[at + 1] as number) !== 0);
}
