import { createWriteStream, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { pack } from 'tar-stream';

/** In the order in which `threatseal sync` takes them. */
export const SOURCES = ['kev', 'exploitdb', 'epss', 'cvelist', 'nvd'] as const;
export type SourceName = (typeof SOURCES)[number];

/** Writes upstream files for `size` CVEs, each source's into the folder that `folderOf` names. */
export type WriteInputs = (size: number, folderOf: (source: SourceName) => string) => Promise<void>;

/** Gives the folder that holds a folder for each source. Files that an earlier run finished are used again. */
export async function prepareInputs(folder: string, size: number, write: WriteInputs) {
  if (existsSync(folder)) return folder;
  const partial = `${folder}.partial`;
  rmSync(partial, { recursive: true, force: true });
  for (const source of SOURCES) mkdirSync(join(partial, source), { recursive: true });
  await write(size, (source) => join(partial, source));
  renameSync(partial, folder);
  return folder;
}

export const writeGzipped = (path: string, content: Iterable<string> | AsyncIterable<string | Buffer>) =>
  pipeline(content, createGzip({ level: 1 }), createWriteStream(path));

/** One file for each record, as the CVE List has them. */
export async function writeCveArchive(path: string, records: AsyncIterable<[id: string, json: string]>) {
  const archive = pack();
  async function fill() {
    for await (const [id, json] of records) {
      await new Promise((written) => archive.entry({ name: `cves/${id}.json`, mtime: new Date(0) }, json, written));
    }
    archive.finalize();
  }
  await Promise.all([fill(), writeGzipped(path, archive as AsyncIterable<Buffer>)]);
}

export function* nvdFeed(vulnerabilities: unknown[], timestamp: string) {
  yield `{"resultsPerPage":${vulnerabilities.length},"format":"NVD_CVE","version":"2.0","timestamp":"${timestamp}",`;
  yield '"vulnerabilities":[';
  for (const [place, entry] of vulnerabilities.entries()) yield (place > 0 ? ',' : '') + JSON.stringify(entry);
  yield ']}';
}
