import { createHash } from 'node:crypto';

/** The same numbers for the same seed, so that every run has the same records and requests. */
export function seededRandom(seed: number) {
  let state = createHash('sha1').update(String(seed)).digest().readUInt32LE();
  function random() {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  }
  return {
    random,
    pick: <Item>(items: readonly Item[]) => items[Math.floor(random() * items.length)]!,
    /** A whole number below `limit`, with the small ones far likelier. */
    skewed: (limit: number) => Math.floor(limit ** random()) - 1,
  };
}
