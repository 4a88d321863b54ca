import { randomBytes } from 'node:crypto';
import { closeSync, fstatSync, openSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { hasCode, messageOf, ThreatsealError } from '../../../shared/errors.ts';
import { createLineWriter, type LineWriter, type Place, readAt, readLines } from '../log/files.ts';
import type { Segment, SegmentLine } from '../state.ts';
import { createLineParser } from './parse-lines.ts';
import { openTable, type Rows, type Table, tableLines } from './table.ts';

/**
 * A private index: a cache of one segment's records, in one file whose name has the version. The file holds the
 * builder's blocks, then a sorted table, then a footer with the table's place.
 */
export interface Index<Value = unknown> {
  name: string;
  /** Must change whenever the same records would give another file. Letters, digits and hyphens. */
  version: string;
  /** `addBlock` stores one line of text, which a reader fetches by its place. */
  createBuilder(addBlock: (text: string) => Place): IndexBuilder<Value>;
}

export interface IndexBuilder<Value> {
  /** Called for each line in order. A later line for the same record replaces an earlier one. */
  add(line: SegmentLine, place: Place): void;
  finish(): Steps<Rows<Value>>;
}

export interface OpenIndex<Value> {
  table: Table<Value>;
  readBlock(place: Place): string;
}

/** Long work that yields between small steps, so that it can run either blocking or alongside timers. */
export type Steps<Result> = Generator<void, Result>;

/** A segment's open files. `indexes` has a descriptor for each index that is open, by name. */
export interface SegmentFiles {
  dir: string;
  segment: Segment;
  records: number;
  indexes: Map<string, number>;
  /** Given while the records are still being written: see `readLines`. */
  waitForMore?: () => boolean;
}

const FOOTER_BYTES = 32;

export function indexFileName({ records }: Segment, { name, version }: Index): string {
  return records.file.replace(/jsonl$/, `${name}-${version}.index`);
}

/** Opens these indexes. Those that are missing, truncated or of another version are built, in one pass. */
export function* loadIndexes(files: SegmentFiles, indexes: Index[], onBuild?: () => void): Steps<void> {
  const missing = indexes.filter((index) => !files.indexes.has(index.name) && !openStored(files, index));
  if (missing.length === 0) return;
  onBuild?.();
  const drafts: Draft[] = [];
  try {
    for (const index of missing) drafts.push(startDraft(files, index));
    const parse = createLineParser();
    for (const { bytes, place } of readLines(files.records, files.waitForMore)) {
      const line = parseLine(files, () => parse(bytes), place);
      for (const { builder } of drafts) builder.add(line, place);
      yield;
    }
    for (const draft of drafts) yield* finishDraft(draft);
  } finally {
    for (const { writer, path } of drafts) {
      writer.close();
      rmSync(path, { force: true });
    }
  }
}

/** The reader of an index that `loadIndexes` has opened. */
export function readIndex<Value>(files: SegmentFiles, { name }: Index<Value>): OpenIndex<Value> {
  const file = files.indexes.get(name);
  const place = file !== undefined && findTable(file);
  if (!place) throw new Error(`The index ${name} is not loaded.`);
  return { table: openTable(() => readAt(file, place)), readBlock: (block) => readAt(file, block).toString() };
}

function openStored(files: SegmentFiles, index: Index): boolean {
  let file: number;
  try {
    file = openSync(join(files.dir, indexFileName(files.segment, index)), 'r');
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'EACCES')) return false;
    throw error;
  }
  if (findTable(file)) files.indexes.set(index.name, file);
  else closeSync(file);
  return files.indexes.has(index.name);
}

/** Null unless the file is whole. */
function findTable(file: number): Place | null {
  const end = fstatSync(file).size - FOOTER_BYTES;
  const footer = end >= 0 && /^table (\d+) (\d+) *\n$/.exec(readAt(file, [end, FOOTER_BYTES]).toString());
  if (!footer) return null;
  const [offset, length] = [Number(footer[1]), Number(footer[2])];
  return offset + length === end ? [offset, length] : null;
}

interface Draft {
  path: string;
  /** Null when the mirror's folder is read-only. */
  target: string | null;
  writer: LineWriter;
  builder: IndexBuilder<unknown>;
}

/** Needs no lock: every process builds the same bytes, under a name of its own. */
function startDraft(files: SegmentFiles, index: Index): Draft {
  const name = indexFileName(files.segment, index);
  const start = (folder: string, target: string | null): Draft => {
    const path = join(folder, `${name}.${randomBytes(6).toString('hex')}`);
    const writer = createLineWriter(path);
    files.indexes.set(index.name, openSync(path, 'r'));
    return { path, target, writer, builder: index.createBuilder(writer.add) };
  };
  try {
    return start(files.dir, join(files.dir, name));
  } catch (error) {
    if (!hasCode(error, 'EACCES', 'EPERM', 'EROFS')) throw error;
    return start(tmpdir(), null);
  }
}

function* finishDraft({ path, target, writer, builder }: Draft): Steps<void> {
  const rows = yield* builder.finish();
  const offset = writer.size();
  for (const line of tableLines(rows)) {
    writer.add(line);
    yield;
  }
  writer.add(`table ${offset} ${writer.size() - offset}`.padEnd(FOOTER_BYTES - 1));
  writer.finish();
  try {
    if (target) renameSync(path, target);
  } catch (error) {
    // An update has swept the draft away, or another process holds the target. The open draft stays readable.
    if (!hasCode(error, 'ENOENT', 'EPERM')) throw error;
  }
}

/** A records file that has its full size, but holds a line that is not a record. */
export class DamagedSegmentError extends ThreatsealError {}

function parseLine({ dir, segment }: SegmentFiles, parse: () => SegmentLine, [offset]: Place): SegmentLine {
  try {
    return parse();
  } catch (cause) {
    throw new DamagedSegmentError(
      'bad_input',
      `The mirror in ${dir} is damaged: ${segment.records.file} is not JSON at byte ${offset} (${messageOf(cause)}). ` +
        `Run \`threatseal mirror ${dir}\` to fetch it again.`,
    );
  }
}
