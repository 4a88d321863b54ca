import { messageOf } from '../../../shared/errors.ts';
import { isDatabaseFault } from '../../../shared/server/stores/mongo.ts';
import { shorten } from '../../../shared/text.ts';
import { noteLoaded } from '../../catalogue/events/baseline.ts';
import type { Catalogue } from '../../catalogue/store/collections.ts';
import { type HeldLease, holdLease, recordRun, takeLease } from '../../catalogue/store/sync-state.ts';
import { describeSize } from '../files/bad-file.ts';
import type { Network } from '../http/network.ts';
import { backoff } from '../http/pace.ts';
import { openSession } from '../http/session.ts';
import { traitsOf } from '../http/upstream-error.ts';
import { createLoader, type LoadEvents } from '../loader.ts';
import type { Counts } from '../tally.ts';
import type { WriteBatch } from '../writer.ts';
import { driveFetcher, type Failure } from './drive-fetcher.ts';
import type { Plan } from './plan.ts';

/** A killed run resumes at once this many times, and then with backoff, as it may be what kills the process. */
const IMMEDIATE_RESUMES = 3;
const FIRST_RETRY_MS = 60_000;
const LONGEST_RETRY_MS = 3_600_000;
/** Retries while offline put no load on upstream, and the network may return at any time. */
const LONGEST_OFFLINE_RETRY_MS = 300_000;
const FAILURES_SHOWN = 3;
const WARNINGS_SHOWN = 10;
const MAX_WARNING_LENGTH = 500;

export interface SyncEvents extends LoadEvents {
  onProgress(text: string): void;
  /** While a large file arrives. */
  onTransfer(text: string): void;
}

export interface SyncRequest {
  store: Catalogue;
  network: Network;
  plan: Plan;
  /** `now`, for the `sync` command, overrides the schedule and any pause. */
  when: 'now' | 'if due';
  events: SyncEvents;
  signal: AbortSignal;
  writeBatch?: WriteBatch;
}

export interface SyncResult {
  counts: Counts;
  error: string | null;
  /** What a run that succeeded had to leave out. Empty after a failure, whose error names everything. */
  warnings: string[];
  isOffline: boolean;
}

/** One run of one source. Null if another is under way or none is due. Rejects once `signal` has stopped it. */
export async function runSource(request: SyncRequest): Promise<SyncResult | null> {
  const { store, network, plan, when } = request;
  request.signal.throwIfAborted();
  const { name, version } = plan.source;
  const taken = await takeLease(store, name, when === 'now' ? null : new Date(network.now()), version);
  if (!taken) return null;
  const lease = holdLease(taken, request.signal);
  try {
    return await runAndRecord(request, await resetForParser(lease, version));
  } finally {
    await lease.release();
  }
}

/**
 * Forgets the checkpoint and validators of another parser version, so that the source is read in full. The version is
 * saved in the same write, so an interrupted full read stays due, and resumes from its own checkpoints.
 */
async function resetForParser(lease: HeldLease, version: number): Promise<HeldLease> {
  if ((lease.saved.parser_version ?? 1) === version) return lease;
  const reset = { parser_version: version, state: undefined, validators: undefined, due_at: undefined };
  await lease.save(reset);
  return { ...lease, saved: { ...lease.saved, ...reset } };
}

async function runAndRecord(request: SyncRequest, lease: HeldLease): Promise<SyncResult> {
  const { store, network, plan } = request;
  const { saved, save, signal } = lease;
  const startedAt = network.now();
  const pauses = new Map(request.when === 'now' ? [] : saved.pauses?.filter(([, until]) => until > startedAt));
  // Count the run as failed until it ends, as a killed process cannot record its failure.
  const failedRuns = (saved.failures ?? 0) + 1;
  const resumeInMs = failedRuns > IMMEDIATE_RESUMES ? retryDelayMs(plan, failedRuns - IMMEDIATE_RESUMES, []) : 0;
  await save({ failures: failedRuns, due_at: new Date(startedAt + resumeInMs) });

  const { counts, failures } = await fetchAndLoad(request, lease, pauses);
  if (signal.aborted) {
    await save({ failures: failedRuns - 1, due_at: new Date(startedAt) });
    throw signal.reason;
  }

  const hasFailed = failures.some(({ isMinor }) => !isMinor);
  const error = hasFailed ? describeFailures(plan, failures, FAILURES_SHOWN).join('; ') : null;
  const warnings = hasFailed ? [] : describeFailures(plan, failures, WARNINGS_SHOWN);
  const endedAt = network.now();
  const delayMs = failures.length === 0 ? plan.fetcher.everyMinutes * 60_000 : retryDelayMs(plan, failedRuns, failures);
  if (error === null || isLoadedInSpiteOf(failures, plan, counts))
    await noteLoaded(store, plan.source.name, plan.source.version);
  await recordRun(store, plan.source.name, error && plan.hosts.conceal(error));
  await save({
    failures: failures.length === 0 ? 0 : failedRuns,
    warnings: warnings.map((text) => shorten(plan.hosts.conceal(text), MAX_WARNING_LENGTH).toWellFormed()),
    ended_at: new Date(endedAt),
    due_at: new Date(endedAt + delayMs),
    pauses: [...pauses],
  });
  return { counts, error, warnings, isOffline: isOffline(failures) };
}

async function fetchAndLoad(
  { store, network, plan, events, writeBatch }: SyncRequest,
  lease: HeldLease,
  pauses: Map<string, number>,
): Promise<{ counts: Counts; failures: Failure[] }> {
  function onReceived(url: URL, bytes: number): void {
    if (bytes > 2 ** 20) events.onTransfer(`downloading ${url.pathname.split('/').pop()}, ${describeSize(bytes)}`);
  }
  const loader = createLoader(store, plan.source, events, writeBatch);
  const session = openSession({ plan, network, signal: lease.signal, onReceived }, pauses);
  const failures = await driveFetcher(store, session, loader, lease, events.onProgress).finally(session.close);
  return { counts: loader.counts, failures };
}

/** For the operator, with the minor ones last. It may name a mirror, but no secret. */
function describeFailures(plan: Plan, failures: Failure[], most: number): string[] {
  const ranked = failures.toSorted((a, b) => Number(a.isMinor ?? false) - Number(b.isMinor ?? false));
  const shown = ranked.slice(0, most).map(({ label, error }) => {
    const message = isDatabaseFault(error) ? `MongoDB failed (${(error as Error).name})` : messageOf(error);
    return label && !message.startsWith(label) ? `${label}: ${message}` : message;
  });
  if (failures.length > shown.length) shown.push(`and ${failures.length - shown.length} more`);
  return shown.map((line) => plan.secrets.reduce((text, secret) => text.replaceAll(secret, '[hidden]'), line));
}

/** One dead feed among several must not keep a source in its first load. A part of a bulk source is a year of it. */
function isLoadedInSpiteOf(failures: Failure[], plan: Plan, { added, changed, unchanged }: Counts): boolean {
  return !plan.fetcher.bulk && added + changed + unchanged > 0 && failures.every(({ label }) => label !== null);
}

function isOffline(failures: Failure[]): boolean {
  return failures.some(({ isMinor }) => !isMinor) && failures.every(({ error }) => traitsOf(error).isUnreachable);
}

/** At most the usual interval, unless a Retry-After ended the whole run. That of a single part delays only its host. */
function retryDelayMs(plan: Plan, failedRuns: number, failures: Failure[]): number {
  const longest = isOffline(failures) ? LONGEST_OFFLINE_RETRY_MS : LONGEST_RETRY_MS;
  const usual = Math.min(backoff(FIRST_RETRY_MS, failedRuns), plan.fetcher.everyMinutes * 60_000);
  // A warning can last for weeks, and must not make a source ask more often than its schedule for that long.
  if (failures.length > 0 && failures.every(({ isMinor }) => isMinor)) return usual;
  const own = Math.min(usual, longest);
  return Math.max(
    own,
    traitsOf(failures.find(({ label, isMinor }) => label === null && !isMinor)?.error).retryAfterMs ?? 0,
  );
}
