import { ThreatsealError } from '../../../shared/errors.ts';
import { readIsoTime } from '../../../shared/time.ts';
import type { Run } from '../../ingest/fetch/fetcher.ts';
import { below } from '../../ingest/fetch/setting.ts';
import { fieldsOf } from '../../ingest/files/fields.ts';
import type { Change, DeltaLog } from './delta-log.ts';
import { readCveRecord } from './record.ts';

const CHECKPOINT_RECORDS = 100;
const RETRIES_PER_RUN = 200;
/** This many consecutive failed requests count as an outage of the server. */
const OUTAGE_FAILURES = 3;

export interface Settings {
  url: string;
  archiveUrl: string;
}

/** A change whose record could not be loaded yet. */
interface PendingChange extends Change {
  since: string;
  problem: string;
}

export interface State {
  /** Every change logged up to this time is loaded, or accounted for by `pending` or `gapUntil`. */
  position: string;
  /** Least recently tried first. */
  pending: PendingChange[];
  /** Changes before this time expired from the log unread. Only an archive at least this new contains them. */
  gapUntil: string | null;
  /** When the archive was last requested, and last loaded. */
  reloadTriedAt: string;
  reloadedAt: string;
}

export type CveListRun = Run<Settings, State>;

type Outcome = { problem: string | null; failure?: ThreatsealError };

export function changesAfter(log: DeltaLog, position: string): Change[] {
  return log.changes.filter(({ loggedAt }) => loggedAt > position);
}

/** Fetches the records that changed after the position, oldest first, and advances the position past them. */
export async function fetchChanges(run: CveListRun, state: State, log: DeltaLog): Promise<void> {
  const changes = changesAfter(log, state.position);
  const loadChange = createChangeLoader(run, state);
  for (const [index, change] of changes.entries()) {
    const pending = state.pending.find(({ id }) => id === change.id);
    // Left to `retryPending`, so that records that always fail cannot stop each run at the same place.
    if (pending) Object.assign(pending, change);
    else await loadChange(change);
    if (changes[index + 1]?.loggedAt !== change.loggedAt) state.position = change.loggedAt;
    if ((index + 1) % CHECKPOINT_RECORDS > 0) continue;
    run.progress(`${index + 1} of ${changes.length} changed records`);
    await run.checkpoint(state);
  }
  if (log.newestAt > state.position) state.position = log.newestAt;
  await run.checkpoint(state);
}

export async function retryPending(run: CveListRun, state: State, ids: Set<string>): Promise<void> {
  const due = state.pending.filter(({ id }) => ids.has(id)).slice(0, RETRIES_PER_RUN);
  const loadChange = createChangeLoader(run, state);
  for (const change of due) await loadChange(change);
  if (due.length > 0) await run.checkpoint(state);
}

/** Gives a function that loads a change's record, or else notes it as pending. It throws once the server seems down. */
function createChangeLoader(run: CveListRun, state: State): (change: Change) => Promise<void> {
  let failuresInARow = 0;
  return async (change) => {
    const { problem, failure } = await loadRecord(run, change);
    const since = state.pending.find(({ id }) => id === change.id)?.since ?? run.startedAt.toISOString();
    state.pending = state.pending.filter(({ id }) => id !== change.id);
    if (problem) state.pending.push({ ...change, since, problem });
    failuresInARow = failure ? failuresInARow + 1 : 0;
    if (failuresInARow < OUTAGE_FAILURES) return;
    await run.checkpoint(state);
    throw failure;
  };
}

async function loadRecord(run: CveListRun, { id, updatedAt }: Change): Promise<Outcome> {
  let record: unknown;
  try {
    const answer = await run.download(below(run.settings.url, recordPath(id)), { tolerate: [404] });
    if (answer.status === 404) return { problem: 'its file is missing (404)' };
    record = await answer.json();
  } catch (error) {
    if (error instanceof ThreatsealError) return { problem: error.message, failure: error };
    throw error;
  }
  const parsed = readCveRecord(record, id);
  if (parsed && 'rejected' in parsed) return { problem: parsed.rejected.reason };
  const fact = parsed && 'fact' in parsed ? parsed.fact : null;
  if (fact && fact.id !== id) return { problem: `its file holds ${fact.id}` };
  if (fact) await run.load(`${id}.json`, [{ fact }]);
  // A cache can serve the previous revision for some minutes after the log names the next.
  const servedAt = readIsoTime(fieldsOf(fieldsOf(record).cveMetadata).dateUpdated) ?? fact?.revisedAt ?? '';
  return { problem: updatedAt && servedAt < updatedAt ? 'its file is older than the delta log says' : null };
}

function recordPath(id: string): string {
  const [, year, number = ''] = id.split('-');
  return `cves/${year}/${number.slice(0, -3)}xxx/${id}.json`;
}
