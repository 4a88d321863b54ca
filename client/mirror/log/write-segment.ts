import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { Segment } from '../state.ts';
import { createLineWriter } from './files.ts';

/** Writes the JSON lines that `fill` adds. No reader sees them until a committed state names the segment. */
export async function writeSegment<Result>(
  dir: string,
  fill: (add: (line: string | Uint8Array) => void, file: string) => Promise<Result>,
): Promise<{ segment: Segment; result: Result }> {
  const file = `segment-${randomBytes(6).toString('hex')}.jsonl`;
  const writer = createLineWriter(join(dir, file));
  try {
    const result = await fill(writer.add, file);
    return { segment: { records: { file, bytes: writer.finish() } }, result };
  } finally {
    writer.close();
  }
}
