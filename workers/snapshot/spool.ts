import { randomUUID } from 'node:crypto';
import { open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const READ_BYTES = 2 ** 20;

export interface Spool {
  append(bytes: Buffer): Promise<void>;
  read(): AsyncIterable<Buffer>;
  size(): number;
}

/** Lends a temporary file that has no name, so that even a killed process leaves nothing behind. */
export async function withSpool<Result>(use: (spool: Spool) => Promise<Result>): Promise<Result> {
  const path = join(tmpdir(), `threatseal-snapshot-${randomUUID()}`);
  const file = await open(path, 'ax+', 0o600);
  let size = 0;
  try {
    await unlink(path);
    return await use({
      async append(bytes) {
        size += bytes.length;
        await file.appendFile(bytes);
      },
      async *read() {
        yield* file
          .createReadStream({ start: 0, autoClose: false, highWaterMark: READ_BYTES })
          .iterator({ destroyOnReturn: false });
      },
      size: () => size,
    });
  } finally {
    await file.close();
  }
}
