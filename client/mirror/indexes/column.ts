export const NONE = -1;
const CHUNK_BITS = 13;
const CHUNK_MASK = 2 ** CHUNK_BITS - 1;

export interface Column {
  push(value: number): void;
  at(index: number): number;
  size(): number;
}

/** A list of numbers outside the heap, which grows without being copied. A place in a file may not fit in 32 bits. */
export function column(Chunk: typeof Int32Array | typeof Float64Array = Int32Array): Column {
  const chunks: (Int32Array | Float64Array)[] = [];
  let last = new Chunk(0);
  let size = 0;
  return {
    push(value) {
      if ((size & CHUNK_MASK) === 0) {
        last = new Chunk(CHUNK_MASK + 1);
        chunks.push(last);
      }
      last[size++ & CHUNK_MASK] = value;
    },
    at: (index) => chunks[index >> CHUNK_BITS]?.[index & CHUNK_MASK] ?? NONE,
    size: () => size,
  };
}
