import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { messageOf, refuse, ThreatsealError } from '../../shared/errors.ts';
import type { InventoryRow } from '../check/types.ts';
import { type Inventory, type ReadOptions, readInventory, readWorkbook } from './read-inventory.ts';
import { isWorkbook, MAX_BYTES, TOO_LARGE } from './reading.ts';
import { PACKAGE_DATABASE, searchProject } from './search-project.ts';

export interface Inventories {
  /** Each has its `file`, unless it came from standard input. */
  rows: InventoryRow[];
  warnings: string[];
  /** The files that were read. */
  files: string[];
}

/** Reads files, the lock files and SBOMs below folders, and standard input for `-`. A file is read once. */
export async function loadInventories(paths: string[], options: ReadOptions = {}): Promise<Inventories> {
  const all: Inventories = { rows: [], warnings: [], files: [] };
  const pending: string[] = [];
  for (const path of paths) pending.push(...(await filesAt(path, all.warnings).catch(cannotRead(path))));
  const seen = new Set<string>();
  for (const file of pending) {
    if (seen.has(resolve(file))) continue;
    seen.add(resolve(file));
    const isOnlyFile = pending.length === 1 && file === paths[0];
    const name = file === '-' ? 'standard input' : isOnlyFile ? basename(file) : file;
    const bytes = await readBytes(file, name).catch(cannotRead(file));
    if (!paths.includes(file) && bytes.length < 1000 && bytes.toString().trim() === '') continue;
    const { rows, warnings, includes } = await readAny(bytes, name, { distro: await releaseOf(file), ...options });
    for (const row of rows) all.rows.push(file === '-' ? row : Object.assign(row, { file }));
    all.warnings.push(...warnings);
    all.files.push(file);
    pending.push(...includes.map((included) => (isAbsolute(included) ? included : join(dirname(file), included))));
  }
  if (all.rows.length === 0) refuse([...all.warnings, 'There is nothing to check.'].join('\n'));
  return all;
}

async function filesAt(path: string, warnings: string[]): Promise<string[]> {
  if (path === '-' || !(await stat(path)).isDirectory()) return [path];
  const { files, unread } = await searchProject(path);
  const notes = unread.map(
    (file) => `${file}: its dependencies are not checked. Add a lock file or an SBOM that lists them.`,
  );
  if (files.length === 0)
    refuse(
      [`${path} holds no lock file, SBOM or package database. Name a table by its own path.`, ...notes].join('\n'),
    );
  warnings.push(...notes);
  return files;
}

export async function readBytes(file: string, name: string): Promise<Buffer> {
  if (file !== '-' && (await stat(file)).size > MAX_BYTES) refuse(`${name}: ${TOO_LARGE}`);
  const chunks: Buffer[] = [];
  let size = 0;
  // A pipe has no size to ask for.
  for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
    size += chunk.length;
    if (size > MAX_BYTES) refuse(`${name}: ${TOO_LARGE}`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function readAny(bytes: Buffer, name: string, options: ReadOptions): Promise<Inventory> {
  return isWorkbook(bytes) ? readWorkbook(bytes, name) : readInventory(bytes, name, options);
}

/** A package database does not name its release, but the file system that it is in does. */
async function releaseOf(file: string): Promise<string | undefined> {
  const path = resolve(file);
  if (!PACKAGE_DATABASE.test(path)) return undefined;
  // /etc/os-release may be an absolute link, which would lead out of an unpacked image.
  for (const place of ['usr/lib/os-release', 'etc/os-release']) {
    const text = await readFile(path.replace(PACKAGE_DATABASE, `/${place}`), 'utf8').catch(() => '');
    const [id, version] = [/^ID="?([\w.-]+)/m, /^VERSION_ID="?([\w.-]+)/m].map((key) => key.exec(text)?.[1]);
    if (id && version) return `${id}-${version}`;
  }
  return undefined;
}

function cannotRead(path: string): (cause: unknown) => never {
  return (cause) => {
    if (cause instanceof ThreatsealError) throw cause;
    refuse(`Cannot read the inventory ${path}: ${messageOf(cause)}`, { cause });
  };
}
