import { getOrInsert } from './get-or-insert.ts';

/** The items that share a key, in the order of each group's first. */
export function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): [Item, ...Item[]][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) getOrInsert(groups, keyOf(item), () => []).push(item);
  return [...groups.values()] as [Item, ...Item[]][];
}
