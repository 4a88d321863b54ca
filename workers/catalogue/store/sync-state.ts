import type { Collection, Filter, UpdateFilter } from 'mongodb';
import { ThreatsealError } from '../../../shared/errors.ts';
import { repeat } from '../../../shared/server/process/repeat.ts';
import { shorten } from '../../../shared/text.ts';
import { newToken, type Store } from './collections.ts';

/** How long a killed process's lease keeps other processes out. */
const LEASE_MS = 10_000;
const RENEW_MS = 2000;

/** Whether the ingest worker fetches a source. */
export interface Enablement {
  enabled: boolean;
  waits_because: string | null;
}

/** What one run of a source, or of another leased task, saves for the next. */
export interface SyncState {
  /** The fetcher's checkpoint, as JSON text. */
  state?: string;
  /** For conditional HTTP requests, by a hash of the address. */
  validators?: Array<{ key: string; etag: string | null; modified: string | null }>;
  /** The `Source.version` that `state` and `validators` belong to. Absent means 1. */
  parser_version?: number;
  /** Origins that asked for a pause, and until when. */
  pauses?: Array<[origin: string, until: number]>;
  due_at?: Date;
  /** Consecutive runs that failed or had warnings. */
  failures?: number;
  /** Of the last run, as the status shows them. */
  warnings?: string[];
  ended_at?: Date;
}

interface SyncDocument extends Partial<Enablement>, SyncState {
  _id: string;
  /** Since when it has been enabled: the age of a source that has never loaded. */
  enabled_at?: string;
  lease?: { token: string; until: Date };
}

export interface Lease {
  /** The sync state at the time the lease was taken. */
  saved: SyncState;
  /** Saves and renews; `undefined` removes a field. False, with nothing saved, if another process has taken over. */
  save(changes: SyncState): Promise<boolean>;
  release(): Promise<void>;
}

/** A lease that is renewed until it is released. */
export interface HeldLease extends Omit<Lease, 'save'> {
  /** Aborts when the caller's signal does, or when another process takes over, as after a long freeze. */
  signal: AbortSignal;
  /** Throws, with nothing saved, if another process has taken over. */
  save(changes: SyncState): Promise<void>;
}

function syncs(store: Store): Collection<SyncDocument> {
  return store.db.collection('syncs');
}

export async function saveEnablement(store: Store, source: string, enablement: Enablement): Promise<void> {
  const since: UpdateFilter<SyncDocument> = enablement.enabled
    ? { $min: { enabled_at: new Date().toISOString() } }
    : { $unset: { enabled_at: true } };
  await syncs(store).updateOne({ _id: source }, { $set: enablement, ...since }, { upsert: true });
}

export async function readEnablements(
  store: Store,
): Promise<Map<string, Partial<Enablement> & Pick<SyncState, 'ended_at' | 'warnings'>>> {
  const projection = { enabled: 1, waits_because: 1, ended_at: 1, warnings: 1 };
  const found = await syncs(store).find({}, { projection }).toArray();
  return new Map(found.map((document) => [document._id, document]));
}

/**
 * Null if another run holds the task, or it is not due by `dueBy`. Leases expire by MongoDB's clock.
 * A `parserVersion` above the saved one is always due. A lower one keeps to the schedule, or the workers of two
 * releases would restart each other's full read every few seconds during a rolling upgrade.
 */
export async function takeLease(
  store: Store,
  task: string,
  dueBy: Date | null,
  parserVersion = 1,
): Promise<Lease | null> {
  const token = newToken();
  const lease = { token: { $literal: token }, until: { $add: ['$$NOW', LEASE_MS] } };
  const free: Filter<SyncDocument> = { _id: task, $expr: { $lt: ['$lease.until', '$$NOW'] } };
  const isUpgraded = { $expr: { $lt: [{ $ifNull: ['$parser_version', 1] }, parserVersion] } };
  if (dueBy) free.$or = [{ due_at: { $not: { $gt: dueBy } } }, isUpgraded];
  await syncs(store).updateOne({ _id: task }, { $setOnInsert: { failures: 0 } }, { upsert: true });
  const saved = await syncs(store).findOneAndUpdate(free, [{ $set: { lease } }]);
  if (!saved) return null;
  const held = { _id: task, 'lease.token': token };
  return {
    saved,
    async save(changes) {
      const fields = Object.entries(changes).map(([field, value]) => [
        field,
        value === undefined ? '$$REMOVE' : { $literal: value },
      ]);
      const { matchedCount } = await syncs(store).updateOne(held, [{ $set: { ...Object.fromEntries(fields), lease } }]);
      return matchedCount > 0;
    },
    async release() {
      await syncs(store).updateOne(held, { $unset: { lease: true } });
    },
  };
}

export function holdLease(lease: Lease, stop?: AbortSignal): HeldLease {
  const ending = new AbortController();
  const end = (): void => ending.abort(stop?.reason);
  stop?.addEventListener('abort', end);
  if (stop?.aborted) end();

  async function save(changes: SyncState): Promise<void> {
    if (await lease.save(changes)) return;
    ending.abort(new ThreatsealError('service_failed', 'Another process has taken this run over.'));
    throw ending.signal.reason;
  }

  // A failed renewal is ignored: the next one succeeds, or finds that the lease is lost.
  const stopRenewing = repeat(
    RENEW_MS,
    () => save({}),
    () => {},
  );
  async function release(): Promise<void> {
    stop?.removeEventListener('abort', end);
    await stopRenewing();
    await lease.release();
  }
  return { saved: lease.saved, signal: ending.signal, save, release };
}

/** Notes how a source's latest load ended. Every key holder can read `error`, so it must name nothing private. */
export async function recordRun(store: Store, source: string, error: string | null): Promise<void> {
  const state =
    error === null
      ? { last_success_at: new Date().toISOString(), last_error: null }
      : { last_error: shorten(error, 500).toWellFormed() };
  await store.sources.updateOne({ _id: source }, { $set: state }, { upsert: true });
}
