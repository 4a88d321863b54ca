import { readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { SnapshotRecord } from '../../shared/contract/changes.ts';
import type { Feed } from '../../shared/contract/feeds/names.ts';
import { notice } from '../../shared/contract/feeds/notice.ts';
import { hasCode, refuse, ThreatsealError } from '../../shared/errors.ts';
import { syncFolder } from '../../shared/sync-folder.ts';

const STATE_FILE = 'mirror.json';
export const NEXT_STATE_FILE = 'mirror.json.next';
const FORMAT = 'threatseal-mirror';
/** Version 1 also lists index files in each segment. They are ignored. */
const VERSION = 2;

const segment = z.object({
  records: z.object({ file: z.string().regex(/^segment-[0-9a-f]{12}\.jsonl$/), bytes: z.int() }),
});
const copy = z.object({
  cursor: z.string(),
  snapshot_at: z.iso.datetime(),
  updated_at: z.iso.datetime(),
  counts: z.record(z.string(), z.int()),
  notices: z.array(notice),
  /** What the service's status said at the last update. Absent if it did not answer. */
  sources: z.array(z.object({ name: z.string(), last_success_at: z.iso.datetime().nullable() })).optional(),
  /** Of the package advisories: those that the service's status said were loaded. Absent if it did not answer. */
  ecosystems: z.array(z.string()).optional(),
  segments: z.array(segment),
});
const heading = z.object({ format: z.literal(FORMAT), version: z.int() });
const state = heading.extend({
  public_key: z.string().nullable(),
  /** The feeds that the user chose. Absent for all. */
  feeds: z.array(z.custom<Feed>((name) => typeof name === 'string')).optional(),
  /** The feeds of the main snapshot. */
  copy: copy.nullable(),
  /** The package advisories, which have a snapshot and a cursor of their own. */
  packages: copy.optional(),
});

/** One line of a segment. A null record is a deletion. */
export type SegmentLine = SnapshotRecord | { feed: Feed; id: string; record: null };
/** A file of records, never changed once written. A later segment's record replaces an earlier one's. */
export type Segment = z.infer<typeof segment>;
export type Copy = z.infer<typeof copy>;
export type State = z.infer<typeof state>;

export const EMPTY_STATE: State = { format: FORMAT, version: VERSION, public_key: null, copy: null };

/** The copies that a state holds. No record is in two of them. */
export function copiesIn(held: State | null): Copy[] {
  return [held?.copy, held?.packages].flatMap((one) => one ?? []);
}

/** Null when the folder holds no mirror. */
export function readState(dir: string): State | null {
  const path = join(dir, STATE_FILE);
  const value = readJson(path);
  if (value === undefined) return null;
  const version = heading.safeParse(value).data?.version ?? VERSION;
  if (version > VERSION) {
    throw new ThreatsealError(
      'bad_input',
      `The mirror in ${dir} has format ${version}, and this release reads up to ${VERSION}. Upgrade Threatseal.`,
    );
  }
  const parsed = state.safeParse(value);
  if (parsed.success) return parsed.data;
  refuse(`${path} is damaged, or is not a Threatseal mirror's. Use an empty folder.`);
}

/** Commits a state: readers see the old one or the new one, never a mix. */
export function writeState(dir: string, next: State): void {
  writeFileSync(join(dir, NEXT_STATE_FILE), `${JSON.stringify(next, null, 2)}\n`, { flush: true });
  syncFolder(dir);
  renameSync(join(dir, NEXT_STATE_FILE), join(dir, STATE_FILE));
  syncFolder(dir);
}

/** The name of a records file that is missing, or not of the size that was written. */
export function findDamage(dir: string, copies: Copy[]): string | undefined {
  const files = copies.flatMap(({ segments }) => segments.map(({ records }) => records));
  return files.find(({ file, bytes }) => statSync(join(dir, file), { throwIfNoEntry: false })?.size !== bytes)?.file;
}

function readJson(path: string): unknown {
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    if (error instanceof SyntaxError) return null;
    refuse(`Cannot read ${path}: ${(error as Error).message}`, { cause: error });
  }
}
