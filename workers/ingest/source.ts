import type { Fact } from '../catalogue/fact.ts';
import type { Fetcher } from './fetch/fetcher.ts';

/** One upstream file, from disk, an archive or a download. */
export interface InputFile {
  /** For messages: `kev.json`, or `list.tar.gz:cves/2024/3xxx/CVE-2024-3400.json`. */
  name: string;
  /** Milliseconds since 1970. It breaks ties between revisions with equal upstream times. */
  modifiedAt: number;
  /** Unpacked, with no byte-order mark, and converted to UTF-8 if it was UTF-16. It can be read once. */
  bytes: AsyncIterable<Buffer>;
}

export type Parsed<Data = unknown> =
  | { fact: Fact<Data> }
  /** A bad record: the rest of the file still loads. `where` is its id, line or position. */
  | { rejected: { where: string; reason: string } }
  /** Yielded last if the file lists all of the source's entries. Stored entries that it lacks are then withdrawn. */
  | { complete: { editionAt: string } };

export interface Source<Data = unknown> {
  /** As on the command line and in `shared/contract/sources.ts`. */
  name: string;
  /** Raise it when the same file gives other facts. They then outrank stored ones, and the next sync reads in full. */
  version: number;
  /** Whether a file met inside a folder or an archive is this source's, by its path without `.gz`. */
  accepts(path: string): boolean;
  /** Throws `bad_input`, naming the cause, for a file that is cut short, an error page or another source's. */
  parse(file: InputFile): AsyncIterable<Parsed<Data>>;
  fetcher: Fetcher;
  /** True when a newer fact is too close to the stored one to be worth a change. */
  isDrift?(stored: Data, incoming: Data): boolean;
  /** For package advisories, the ecosystem whose export a fact must have come from; null if it does not tell. */
  ecosystemOf?(data: Data): string | null;
}
