import type { SnapshotSummary } from '../../shared/contract/changes.ts';
import { ROUTES } from '../../shared/contract/routes.ts';
import { type Canonical, canonical } from '../../shared/envelope/canonical.ts';

const BLOCK_BYTES = 2 ** 20;
const NEWLINE = 10;

export interface Frame {
  summary: SnapshotSummary;
  generatedAt: string;
  keyId: string;
  /** Of the request that the snapshot answers. */
  query: Record<string, string>;
}

/** The snapshot's manifest in canonical form, with each record on a line of its own. It comes in large blocks. */
export async function* manifestLines(
  { summary, generatedAt, keyId, query }: Frame,
  records: AsyncIterable<Canonical>,
): AsyncIterable<Buffer> {
  const { kind, path } = ROUTES.getSnapshot;
  const empty = canonical({
    data: { ...summary, records: [] },
    generated_at: generatedAt,
    key_id: keyId,
    kind,
    request: { path, query },
  });
  const gap = empty.indexOf('"records":[]') + '"records":['.length;
  yield Buffer.from(empty.slice(0, gap));
  let block = Buffer.allocUnsafe(BLOCK_BYTES);
  let size = 0;
  let separator = '\n';
  for await (const record of records) {
    // Records are encoded one by one: joined first, one non-Latin letter would slow the encoding of them all.
    const mostBytes = separator.length + 3 * record.length;
    if (size + mostBytes > block.length) {
      yield block.subarray(0, size);
      block = Buffer.allocUnsafe(Math.max(BLOCK_BYTES, mostBytes));
      size = 0;
    }
    size += block.write(separator, size);
    size += block.write(record, size);
    separator = ',\n';
  }
  yield block.subarray(0, size);
  yield Buffer.from(`\n${empty.slice(gap)}`);
}

/** Gives the signed bytes. JSON escapes newlines in strings, so every raw one is a separator from `manifestLines`. */
export async function* withoutNewlines(blocks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  for await (const block of blocks) {
    const joined = Buffer.allocUnsafe(block.length);
    let size = 0;
    for (let start = 0; start < block.length; ) {
      const found = block.indexOf(NEWLINE, start);
      const end = found < 0 ? block.length : found;
      size += block.copy(joined, size, start, end);
      start = end + 1;
    }
    yield joined.subarray(0, size);
  }
}
