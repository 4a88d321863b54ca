import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { readdir, rename, rm, stat } from 'node:fs/promises';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { pipeline as pipe } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { BSON, type Db, type Document, type IndexDescription } from 'mongodb';
import { hasCode, messageOf, refuse, ThreatsealError } from '../../shared/errors.ts';

/** Collections that a restore is still loading. */
export const STAGING_PREFIX = 'restoring.';
const DRAFT_NAME = /\.threatseal-(\d+)@(.+)\.partial$/;
/** Another host's process cannot be asked, so its draft counts as abandoned once nothing is written for this long. */
const DRAFT_IDLE_MS = 3_600_000;
const BLOCK_BYTES = 2 ** 18;
/** MongoDB's largest document, and room for its frame. */
const MAX_FRAME_BYTES = 17 * 2 ** 20;

export interface BackupSummary {
  taken_at: string;
  /** Documents per collection. */
  collections: Record<string, number>;
}

/** A backup is gzipped BSON: an opening, each collection followed by its documents, and an ending. */
export type Frame =
  | { threatseal_format: number }
  | { collection: string; indexes: IndexDescription[] }
  | { document: Document }
  | { taken_at: string; counts: Array<[collection: string, documents: number]> };

export async function collectionNames(db: Db): Promise<string[]> {
  const found = await db.listCollections({ type: 'collection' }, { nameOnly: true }).toArray();
  return found
    .map(({ name }) => name)
    .filter((name) => !name.startsWith('system.'))
    .sort();
}

/** The file appears only once it is whole. */
export async function writeArchive(path: string, frames: AsyncIterable<Frame>): Promise<void> {
  if (existsSync(path)) refuse(`${path} exists, and a backup never replaces a file.`);
  const draft = `${path}.threatseal-${process.pid}@${hostname()}.partial`;
  try {
    await removeAbandonedDrafts(dirname(path));
    await pipeline(toBlocks(frames), createGzip({ level: 3 }), createWriteStream(draft, { mode: 0o600, flush: true }));
    await rename(draft, path);
  } catch (cause) {
    await rm(draft, { force: true });
    if (!(cause instanceof Error && 'syscall' in cause)) throw cause;
    refuse(`Cannot write ${path}: ${cause.message}`, { cause });
  }
}

/** Clears what killed backups left in the folder, whatever name they were to have. */
async function removeAbandonedDrafts(folder: string): Promise<void> {
  // A folder may allow writing but not listing, and another user's draft may not be ours to remove.
  for (const name of await readdir(folder).catch(() => [])) {
    const [isDraft, pid, host] = DRAFT_NAME.exec(name) ?? [];
    const status = isDraft && (await stat(join(folder, name)).catch(() => null));
    if (!status) continue;
    const isAbandoned = host === hostname() ? !isRunning(Number(pid)) : Date.now() - status.mtimeMs > DRAFT_IDLE_MS;
    if (isAbandoned) await rm(join(folder, name)).catch(() => {});
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return !hasCode(error, 'ESRCH');
  }
}

/** Gzip's checksum comes last, so nothing that this gives is to be trusted until it has ended. */
export async function* readArchive(path: string): AsyncGenerator<Frame> {
  let held = Buffer.alloc(0);
  try {
    // A failure anywhere in the pipeline reaches its last stream, which is read here.
    for await (const chunk of pipe(createReadStream(path), createGunzip({ chunkSize: BLOCK_BYTES }), () => {})) {
      held = Buffer.concat([held, chunk]);
      while (held.length >= 4) {
        const size = held.readUInt32LE(0);
        if (size > MAX_FRAME_BYTES) throw new Error('it is not BSON');
        if (size > held.length) break;
        yield BSON.deserialize(held.subarray(0, size)) as Frame;
        held = held.subarray(size);
      }
    }
    if (held.length > 0) throw new Error('it is cut short');
  } catch (cause) {
    throw notABackup(path, messageOf(cause));
  }
}

export function notABackup(path: string, reason: string): ThreatsealError {
  return new ThreatsealError(
    'bad_input',
    `Cannot read ${path} as a whole Threatseal backup: ${reason}. Nothing was changed.`,
  );
}

async function* toBlocks(frames: AsyncIterable<Frame>): AsyncGenerator<Buffer> {
  let parts: Uint8Array[] = [];
  let size = 0;
  for await (const frame of frames) {
    const bytes = BSON.serialize(frame);
    parts.push(bytes);
    size += bytes.length;
    if (size < BLOCK_BYTES) continue;
    yield Buffer.concat(parts);
    [parts, size] = [[], 0];
  }
  yield Buffer.concat(parts);
}
