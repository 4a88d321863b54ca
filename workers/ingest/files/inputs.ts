import { createReadStream, type Stats } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { ThreatsealError } from '../../../shared/errors.ts';
import { badFile, unreadable } from './bad-file.ts';
import type { Bytes } from './bytes.ts';
import { type Opened, type UnpackRules, unpack } from './unpack.ts';

type Found = { path: string; stats: Stats } | { failed: ThreatsealError };
type Options = Pick<UnpackRules, 'maxUnpackedBytes' | 'onBroken'>;

/** For each file on disk. The whole CVE List is about a tenth of this. */
const DEFAULT_LIMITS = { maxUnpackedBytes: 32 * 2 ** 30 };
const METADATA_PATH = /(^|\/)(\.git|__MACOSX|\.DS_Store|\._[^/]*)(\/|$)/;
export const ARCHIVE_NAME = /\.(tar|tgz|zip)$/i;

/**
 * Every plain file at, below or packed within `paths`. A file's bytes must be read before the next file is asked for.
 * `accepts` sees paths without `.gz`, and only those met inside folders and archives.
 */
export async function* openInputs(
  paths: string[],
  accepts: (path: string) => boolean,
  options: Partial<Options> = {},
): AsyncIterable<Opened> {
  const wants = (path: string): boolean => {
    const plainPath = path.replace(/\.gz$/i, '');
    return !METADATA_PATH.test(path) && (ARCHIVE_NAME.test(plainPath) || accepts(plainPath));
  };
  for (const path of paths) {
    let isEmpty = true;
    for await (const opened of openPath(path, wants, { ...DEFAULT_LIMITS, ...options })) {
      isEmpty = false;
      yield opened;
    }
    if (isEmpty) yield { failed: badFile({ name: path }, 'holds no file that this source reads') };
  }
}

async function* openPath(root: string, wants: (path: string) => boolean, options: Options): AsyncIterable<Opened> {
  for await (const found of walk(root, wants, new Set(), true)) {
    if ('failed' in found) {
      yield found;
      continue;
    }
    const { path, stats } = found;
    const file = { name: path, modifiedAt: Math.floor(stats.mtimeMs), bytes: fileBytes(path) };
    yield* unpack(file, { ...options, wants, seekable: stats.isFile() });
  }
}

async function* walk(
  path: string,
  wants: (path: string) => boolean,
  visited: Set<string>,
  isNamed = false,
): AsyncIterable<Found> {
  let stats: Stats | undefined;
  try {
    stats = await stat(path);
    if (stats.isDirectory()) {
      for (const name of await listOnce(path, visited)) yield* walk(join(path, name), wants, visited);
    } else if (isNamed || (stats.isFile() && wants(path))) {
      yield { path, stats };
    }
  } catch (error) {
    // A dangling link matters only if its target would have been read.
    if (isNamed || stats || wants(path)) yield { failed: unreadable({ name: path }, error) };
  }
}

/** Links can lead to a folder twice, or into a cycle. */
async function listOnce(folder: string, visited: Set<string>): Promise<string[]> {
  const realFolder = await realpath(folder);
  if (visited.has(realFolder)) return [];
  visited.add(realFolder);
  return (await readdir(folder)).filter((name) => !METADATA_PATH.test(name)).sort();
}

async function* fileBytes(path: string): Bytes {
  try {
    yield* createReadStream(path);
  } catch (error) {
    throw unreadable({ name: path }, error);
  }
}
