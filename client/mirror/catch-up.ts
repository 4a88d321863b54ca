import { ClientError } from '../errors.ts';
import { type Download, type Downloaded, followChanges, takeSnapshot } from './download.ts';
import { DamagedSegmentError } from './indexes/index-file.ts';
import { compact, indexSegments } from './log/maintain.ts';
import { type Copy, findDamage } from './state.ts';

/** The update of one copy, which has one snapshot and one cursor. */
export interface Run extends Download {
  /** When the service's snapshot of this copy was built, if that is known. */
  snapshotAt: string | null | undefined;
  onNotice(text: string): void;
  commit(copy: Copy): void;
  /** Commits a copy that stops short of the present, and so says nothing new about how fresh its sources are. */
  commitSoFar(copy: Copy): void;
}

/** Brings a copy up to date, or makes it, and commits it. */
export async function catchUp(run: Run, held: Copy | null | undefined): Promise<Downloaded> {
  const downloaded = (held && (await resume(run, held))) ?? (await startOver(run, held));
  const { copy } = downloaded;
  run.commit(copy);
  const segments = await compact(run.dir, copy.segments, () => run.onProgress('compacting'));
  if (segments) run.commit({ ...copy, segments });
  return downloaded;
}

/** Null when the copy cannot be continued. */
async function resume(run: Run, held: Copy): Promise<Downloaded | null> {
  const giveUp = (reason: string): null => {
    run.onNotice(`${reason} Starting over from the snapshot.`);
    return null;
  };
  const damaged = findDamage(run.dir, [held]);
  if (damaged) return giveUp(`${damaged} is missing or truncated.`);
  try {
    await indexSegments(run.dir, held.segments, () => run.onProgress('rebuilding the indexes'));
    return await followChanges(run, held, run.commitSoFar, (reached) => skipToSnapshot(run, held, reached));
  } catch (error) {
    if (error instanceof DamagedSegmentError) return giveUp('A file of records is damaged.');
    if (!(error instanceof ClientError && error.code === 'cursor_expired')) throw error;
    return giveUp("The service no longer has this mirror's history.");
  }
}

/** Null if the snapshot is older than the changes already read, or the service refuses it: the changes still work. */
async function skipToSnapshot(run: Run, held: Copy, reached: string): Promise<Downloaded | null> {
  if (!run.snapshotAt || Date.parse(run.snapshotAt) <= Date.parse(reached)) return null;
  try {
    run.onNotice('Many records have changed. Taking the snapshot, which is cheaper than the changes.');
    return await startOver(run, held);
  } catch (error) {
    if (!(error instanceof ClientError && error.status)) throw error;
    run.onNotice(`Going on with the changes, as the snapshot is unavailable: ${error.message}`);
    return null;
  }
}

async function startOver(run: Run, held: Copy | null | undefined): Promise<Downloaded> {
  const fresh = await takeSnapshot(run, held?.snapshot_at);
  // Commit a first download at once. An existing copy may be newer than the snapshot, so it waits for the changes.
  if (!held) run.commitSoFar(fresh);
  return { ...(await followChanges(run, fresh, held ? () => {} : run.commitSoFar)), took_snapshot: true };
}
