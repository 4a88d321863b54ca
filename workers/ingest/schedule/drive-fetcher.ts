import { AsyncLocalStorage } from 'node:async_hooks';
import { createHash } from 'node:crypto';
import { isDatabaseFault } from '../../../shared/server/stores/mongo.ts';
import { noteCovered } from '../../catalogue/read/coverage.ts';
import { readFactHeadings } from '../../catalogue/read/read-facts.ts';
import type { Store } from '../../catalogue/store/collections.ts';
import type { HeldLease, SyncState } from '../../catalogue/store/sync-state.ts';
import type { Download, DownloadOptions, Run } from '../fetch/fetcher.ts';
import { badFile } from '../files/bad-file.ts';
import { receiveVerified, toDownload } from '../http/download.ts';
import type { HttpSession } from '../http/session.ts';
import type { Loader, Origin } from '../loader.ts';
import type { Parsed } from '../source.ts';

const MAX_VALIDATORS = 1000;
/** This many rejected records in a file, and no good one, mean that upstream's format has changed. */
const SUSPECT_REJECTIONS = 10;

type Validators = NonNullable<SyncState['validators']>;

export interface Failure {
  /** Null for the run as a whole. */
  label: string | null;
  error: unknown;
  /** A run with only such failures is a success with warnings. */
  isMinor?: boolean;
}

/** The run, or one attempt within it. */
interface Part {
  validators: Validators;
  hasFailed: boolean;
}

/** Runs the fetcher, commits what it loaded, and returns what failed. */
export async function driveFetcher(
  store: Store,
  session: HttpSession,
  unguarded: Loader,
  lease: Pick<HeldLease, 'saved' | 'save'>,
  progress: Run['progress'],
): Promise<Failure[]> {
  const { plan, network, signal } = session;
  const loader = guardLoader(unguarded, signal);
  const enclosing = new AsyncLocalStorage<Part>();
  const failures: Failure[] = [];
  let saved = lease.saved.validators ?? [];

  async function attempt(label: string | null, work: () => Promise<unknown>, isMinor = false): Promise<boolean> {
    const outer = enclosing.getStore();
    const part: Part = { validators: [], hasFailed: false };
    try {
      await enclosing.run(part, work);
      if (!part.hasFailed) await saveValidators(part.validators);
      return true;
    } catch (error) {
      if (outer && (signal.aborted || isDatabaseFault(error))) throw error;
      part.hasFailed = true;
      failures.push({ label, error, isMinor });
      return false;
    } finally {
      if (outer && part.hasFailed) outer.hasFailed = true;
    }
  }

  async function saveValidators(fresh: Validators): Promise<void> {
    if (fresh.length === 0) return;
    await loader.flush();
    const others = saved.filter(({ key }) => !fresh.some((validator) => validator.key === key));
    saved = [...others, ...fresh].slice(-MAX_VALIDATORS);
    await lease.save({ validators: saved });
  }

  async function downloadIfChanged(url: string | URL, options: DownloadOptions = {}): Promise<Download | null> {
    // Hashed, as an address may hold a secret.
    const key = createHash('sha256').update(String(url)).digest('base64url');
    const known = saved.find((validator) => validator.key === key);
    const headers = { ...options.headers };
    if (known?.etag) headers['if-none-match'] = known.etag;
    if (known?.modified) headers['if-modified-since'] = known.modified;
    const tolerate = [...(options.tolerate ?? []), ...(known ? [304] : [])];
    const received = await receiveVerified(session, url, { ...options, headers, tolerate });
    if (received.status === 304) return null;
    if (received.body) enclosing.getStore()?.validators.push({ key, etag: received.etag, modified: received.modified });
    return toDownload(received, session, loader);
  }

  const run: Run = {
    settings: plan.settings,
    state: lease.saved.state === undefined ? undefined : JSON.parse(lease.saved.state),
    startedAt: new Date(network.now()),
    async checkpoint(state) {
      const text = JSON.stringify(state);
      await loader.flush();
      await lease.save({ state: text });
    },
    async noteCovered(ecosystem) {
      await loader.flush();
      await noteCovered(store, [ecosystem]);
    },
    download: async (url, options = {}) => toDownload(await receiveVerified(session, url, options), session, loader),
    downloadIfChanged,
    isOwn: (url) => URL.canParse(String(url)) && plan.hosts.admit(new URL(url)) !== null,
    load: (name, parsed) => loader.load({ name, modifiedAt: Date.now() }, parsed),
    async storedFacts(from, before) {
      await loader.flush();
      return readFactHeadings(store, plan.source.name, from, before);
    },
    attempt,
    attemptMinor: (label, work) => attempt(label, work, true),
    warn: (text) => void failures.push({ label: null, error: new Error(text), isMinor: true }),
    failOnWarnings() {
      for (const failure of failures) failure.isMinor = false;
    },
    progress,
  };
  await attempt(null, () => plan.fetcher.fetch(run));
  // While an AsyncLocalStorage is enabled, Node tracks every promise in the process.
  enclosing.disable();
  await loader.flush().catch((error) => failures.push({ label: null, error }));
  return failures;
}

/** Makes a loader stop at `signal`, refuse a changed format, and queue the calls of concurrent downloads. */
function guardLoader(loader: Loader, signal: AbortSignal): Loader {
  let last: Promise<void> = Promise.resolve();
  function enqueue(work: () => Promise<void>): Promise<void> {
    last = last.then(work, work);
    return last;
  }

  async function* checked(origin: Origin, entries: AsyncIterable<Parsed> | Iterable<Parsed>): AsyncIterable<Parsed> {
    let hasFacts = false;
    let rejected = 0;
    for await (const parsed of entries) {
      signal.throwIfAborted();
      hasFacts ||= 'fact' in parsed;
      if ('rejected' in parsed) rejected++;
      yield parsed;
    }
    if (!hasFacts && rejected >= SUSPECT_REJECTIONS)
      throw badFile(origin, `has ${rejected} records, and none is readable`);
  }

  return {
    counts: loader.counts,
    load: (origin, entries) => enqueue(() => loader.load(origin, checked(origin, entries))),
    flush: () => enqueue(loader.flush),
  };
}
