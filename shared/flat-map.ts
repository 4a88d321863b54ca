/** As `Array.prototype.flatMap`, which V8 runs several times slower. For code that an import runs for every record. */
export function flatMap<Item, Result>(
  items: readonly Item[],
  map: (item: Item, index: number) => Result | readonly Result[],
): Result[] {
  const results: Result[] = [];
  for (let index = 0; index < items.length; index++) {
    const mapped = map(items[index] as Item, index);
    if (Array.isArray(mapped)) for (const result of mapped) results.push(result);
    else results.push(mapped as Result);
  }
  return results;
}
