import type { ThreatsealError } from '../../../shared/errors.ts';
import type { InputFile } from '../source.ts';
import { badFile, describeSize, unreadable } from './bad-file.ts';
import { type Bytes, gunzip, type Peeked, peek, toUtf8 } from './bytes.ts';
import { isTar, tarEntries } from './tar.ts';
import { isZip, zipEntries } from './zip.ts';

export type Opened = InputFile | { failed: ThreatsealError };

export interface UnpackRules {
  /** Whether to open the archive entry with this path. */
  wants(path: string): boolean;
  maxUnpackedBytes: number;
  /** False for a pipe, which can be read only once. */
  seekable: boolean;
  /** Told when an archive cannot be read to its end, even if only the reader of one of its files gets the error. */
  onBroken?(): void;
}

/** State shared by all the nested archives of one file on disk. */
interface Unpacking extends UnpackRules {
  outermost: InputFile;
  unpackedBytes: number;
  overrun?: ThreatsealError;
  /** Errors already thrown to the reader. A truncated archive fails every layer with the same one. */
  reported: Set<unknown>;
}

const SIGNATURE_BYTES = 512;
/** Stops an archive that contains itself. */
const MAX_LAYERS = 6;

/** The plain files within a file on disk, whose `name` is its path. */
export function unpack(file: InputFile, rules: UnpackRules): AsyncIterable<Opened> {
  return openLayer(file, { ...rules, outermost: file, unpackedBytes: 0, reported: new Set() }, 0);
}

async function* openLayer(layer: InputFile, job: Unpacking, depth: number): AsyncIterable<Opened> {
  let peeked: Peeked | undefined;
  try {
    if (depth > MAX_LAYERS) throw badFile(layer, `is packed more than ${MAX_LAYERS} layers deep`);
    peeked = await peek(layer.bytes, SIGNATURE_BYTES);
    const { head, bytes } = peeked;
    const file = { ...layer, bytes };
    if (head[0] === 0x1f && head[1] === 0x8b) {
      yield* openLayer({ ...file, bytes: metered(gunzip(file), job) }, job, depth + 1);
    } else if (isZip(head)) {
      const entries = zipEntries(file, depth === 0 && job.seekable ? file.name : undefined);
      yield* openEntries(file, entries, job, depth, true);
    } else if (isTar(head)) {
      yield* openEntries(file, tarEntries(file), job, depth, depth === 0);
    } else {
      const text = toUtf8(peeked);
      yield { ...file, bytes: recordErrors(depth === 0 ? metered(text, job) : text, job) };
    }
  } catch (error) {
    job.onBroken?.();
    if (!job.reported.has(error)) yield { failed: unreadable(layer, error) };
    job.reported.add(error);
  } finally {
    await peeked?.close();
  }
}

/** `meter` is false where a gzip layer has already counted the entries' bytes. */
async function* openEntries(
  archive: InputFile,
  entries: AsyncIterable<InputFile>,
  job: Unpacking,
  depth: number,
  meter: boolean,
): AsyncIterable<Opened> {
  for await (const { name, modifiedAt, bytes } of entries) {
    if (!job.wants(name)) continue;
    const entry = { name: `${archive.name}:${name}`, modifiedAt, bytes: meter ? metered(bytes, job) : bytes };
    yield* openLayer(entry, job, depth + 1);
    if (job.overrun && meter) throw job.overrun;
  }
}

async function* metered(bytes: Bytes, job: Unpacking): Bytes {
  for await (const chunk of bytes) {
    job.unpackedBytes += chunk.length;
    if (job.unpackedBytes > job.maxUnpackedBytes) {
      job.overrun ??= badFile(job.outermost, `unpacks to more than the limit of ${describeSize(job.maxUnpackedBytes)}`);
      throw job.overrun;
    }
    yield chunk;
  }
}

async function* recordErrors(bytes: Bytes, job: Unpacking): Bytes {
  try {
    yield* bytes;
  } catch (error) {
    job.reported.add(error);
    throw error;
  }
}
