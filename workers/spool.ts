import { randomUUID } from 'node:crypto';
import { type FileHandle, open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ThreatsealError } from '../shared/errors.ts';

const MAX_BUFFERED_BYTES = 2 ** 20;
const READ_BYTES = 2 ** 17;

/** Bytes that are written once and can be read several times. Beyond 1 MB they go to a temporary file. */
export interface Spool {
  /** Await each call before the next. */
  append(bytes: Buffer): Promise<void>;
  read(chunkBytes?: number): AsyncIterable<Buffer>;
  size(): number;
  isOnDisk(): boolean;
  close(): Promise<void>;
}

/** `subject`, such as "A download", starts the message for a disk fault. */
export function createSpool(subject: string): Spool {
  const buffered: Buffer[] = [];
  let file: FileHandle | undefined;
  let size = 0;
  let written = 0;

  async function spill(): Promise<void> {
    if (!file) {
      const path = join(tmpdir(), `threatseal-${randomUUID()}`);
      file = await open(path, 'ax+', 0o600);
      // Unlinked at once, so that even a killed process leaves nothing behind.
      await unlink(path);
    }
    await file.appendFile(Buffer.concat(buffered.splice(0)));
    written = size;
  }

  function diskFault(cause: NodeJS.ErrnoException): never {
    const message = `${subject} cannot be written to the temporary folder (${cause.code}); TMPDIR chooses another.`;
    throw new ThreatsealError('service_failed', message, { cause });
  }

  return {
    async append(bytes) {
      buffered.push(bytes);
      size += bytes.length;
      if (size - written > MAX_BUFFERED_BYTES) await spill().catch(diskFault);
    },
    async *read(chunkBytes = READ_BYTES) {
      for (let position = 0; file && position < written; position += chunkBytes) {
        const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(chunkBytes), 0, chunkBytes, position);
        yield buffer.subarray(0, bytesRead);
      }
      if (size > written) yield Buffer.concat(buffered);
    },
    size: () => size,
    isOnDisk: () => file !== undefined,
    async close() {
      await file?.close();
    },
  };
}
