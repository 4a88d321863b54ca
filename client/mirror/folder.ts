import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { lock } from 'proper-lockfile';
import { hasCode, messageOf, ThreatsealError } from '../../shared/errors.ts';
import { indexFileName } from './indexes/index-file.ts';
import { INDEXES } from './indexes/registry.ts';
import { copiesIn, EMPTY_STATE, findDamage, NEXT_STATE_FILE, readState, type State, writeState } from './state.ts';

export interface LockedFolder {
  /** As it was when the lock was taken. */
  state: State;
  commit(next: State): void;
  release(): Promise<void>;
}

const LOCK = 'mirror.lock';
const HARMLESS = new Set([LOCK, NEXT_STATE_FILE, 'lost+found', '.DS_Store', '.gitkeep', 'Thumbs.db', 'desktop.ini']);
/** Records, indexes and drafts of indexes. */
const SEGMENT_FILE = /^segment-[0-9a-f]{12}\.(?:jsonl|[\w-]+\.index(?:\.[0-9a-f]{12})?)$/;
const FORMAT_1_INDEX = /^segment-[0-9a-f]{12}\.(?:ids|products|spellings|[0-9a-f]{12}\.terms)$/;
const STALE_MS = 10_000;
const RETRY_MS = 250;
const LONGEST_WAIT_MS = 15 * 60_000;

/** Locks the folder for one writer, and removes the files that a killed writer left. */
export async function lockFolder(dir: string, onWait: () => void): Promise<LockedFolder> {
  refuseForeignFolder(dir);
  let lost = false;
  const unlock = await takeLock(dir, onWait, () => {
    lost = true;
  });
  const found = readState(dir);
  let current = found;
  // A writer that was suspended for long may not know yet that another has taken over.
  const isOurs = (): boolean => !lost && isDeepStrictEqual(readState(dir), current);

  function commit(next: State): void {
    // A copy that was damaged before is fetched again in its turn.
    const written = copiesIn(next).filter((copy) => !copiesIn(found).includes(copy));
    if (!isOurs() || findDamage(dir, written)) {
      throw new ThreatsealError('service_failed', `Another process took over ${dir}, so this update was dropped.`);
    }
    writeState(dir, next);
    current = readState(dir);
  }

  async function release(): Promise<void> {
    if (isOurs()) sweep(dir, current);
    if (!lost) await unlock();
  }

  if (current) sweep(dir, current);
  else commit(EMPTY_STATE);
  return { state: current ?? EMPTY_STATE, commit, release };
}

function refuseForeignFolder(dir: string): void {
  const foreign = listFolder(dir).find((name) => !HARMLESS.has(name));
  if (readState(dir) || foreign === undefined) return;
  throw new ThreatsealError(
    'bad_input',
    `${dir} is not a mirror and holds other files, such as ${foreign}. Use a new or empty folder.`,
  );
}

function listFolder(dir: string): string[] {
  try {
    mkdirSync(dir, { recursive: true });
    return readdirSync(dir);
  } catch (error) {
    const cause = hasCode(error, 'EEXIST', 'ENOTDIR') ? 'it is not a folder' : messageOf(error);
    throw new ThreatsealError('bad_input', `Cannot keep a mirror in ${dir}: ${cause}.`, { cause: error });
  }
}

async function takeLock(dir: string, onWait: () => void, onCompromised: () => void): Promise<() => Promise<void>> {
  for (let waited = 0; waited < LONGEST_WAIT_MS; waited += RETRY_MS) {
    try {
      return await lock(dir, { lockfilePath: join(dir, LOCK), stale: STALE_MS, update: 1000, onCompromised });
    } catch (error) {
      if (!hasCode(error, 'ELOCKED')) {
        throw new ThreatsealError('bad_input', `Cannot write in ${dir}: ${messageOf(error)}`, { cause: error });
      }
    }
    if (waited === 0) onWait();
    await sleep(RETRY_MS);
  }
  throw new ThreatsealError('service_failed', `Another process is still updating ${dir}. Try again later.`);
}

/** Removes the files that the state does not need. It matches only the mirror's own names, so users' files are safe. */
function sweep(dir: string, state: State | null): void {
  const segments = copiesIn(state).flatMap((copy) => copy.segments);
  const needed = segments.flatMap((one) => [one.records.file, ...INDEXES.map((index) => indexFileName(one, index))]);
  for (const name of readdirSync(dir)) {
    // Format 1's indexes stay until an update succeeds, so that its own release can still read the folder.
    const isOutdated = FORMAT_1_INDEX.test(name) && state?.version !== 1;
    if (isOutdated || name === NEXT_STATE_FILE || (SEGMENT_FILE.test(name) && !needed.includes(name)))
      rmSync(join(dir, name), { force: true });
  }
}
