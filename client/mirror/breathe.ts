import { setImmediate } from 'node:timers/promises';

const ITEMS_PER_TURN = 200;

/** A long loop that lets timers run, or the folder's lock would go stale. */
export async function forEachBreathing<Item>(items: Iterable<Item>, visit: (item: Item) => void): Promise<void> {
  let count = 0;
  for (const item of items) {
    visit(item);
    if (++count % ITEMS_PER_TURN === 0) await setImmediate();
  }
}
