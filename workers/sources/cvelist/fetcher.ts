import { ThreatsealError } from '../../../shared/errors.ts';
import { DAY_MS } from '../../../shared/time.ts';
import { hasPassed } from '../../ingest/fetch/calendar.ts';
import type { Fetcher } from '../../ingest/fetch/fetcher.ts';
import { address, below } from '../../ingest/fetch/setting.ts';
import { type CveListRun, changesAfter, fetchChanges, retryPending, type Settings, type State } from './changes.ts';
import { readDeltaLog } from './delta-log.ts';

const HOUR_MS = 3_600_000;
/** The delta log has been known to miss changes, so the archive is reloaded regularly. */
const RECONCILE_EVERY_MS = 7 * DAY_MS;
/** The archive is large, so one that failed or did not help is not requested at every run. */
const RELOAD_PAUSE_MS = 6 * HOUR_MS;
/** Above this, one archive costs upstream less than a request for each record. */
const MAX_SINGLE_RECORDS = 3000;
/** A record that is pending for less than this is probably just stale in upstream's cache. */
const OVERDUE_AFTER_MS = HOUR_MS;
const ARCHIVE_LIMITS = { maxBytes: 4 * 2 ** 30, maxUnpackedBytes: 32 * 2 ** 30, maxMinutes: 180 };
/** A log entry is dated before its commit, so one from just before the archive's commit may not be in it. */
const OVERLAP_MS = HOUR_MS;

export const fetcher: Fetcher<Settings, State> = {
  everyMinutes: 10,
  bulk: true,
  settings: {
    url: address('THREATSEAL_CVELIST_URL', 'https://raw.githubusercontent.com/CVEProject/cvelistV5/main/'),
    archiveUrl: address(
      'THREATSEAL_CVELIST_ARCHIVE_URL',
      'https://github.com/CVEProject/cvelistV5/archive/refs/heads/main.tar.gz',
      ['codeload.github.com'],
    ),
  },
  async fetch(run) {
    const state = run.state ? structuredClone(run.state) : await bootstrap(run);
    const pendingBefore = new Set(state.pending.map(({ id }) => id));
    const isReachable = await run.attempt('The delta log', () => followLog(run, state));
    if (isReachable) await run.attempt('Late records', () => retryPending(run, state, pendingBefore));
    if (state.gapUntil || hasPassed(RECONCILE_EVERY_MS, state.reloadedAt, run.startedAt)) await reload(run, state);
    reportOverdue(run, state);
  },
};

async function bootstrap(run: CveListRun): Promise<State> {
  const now = run.startedAt.toISOString();
  const state = { position: await loadArchive(run), pending: [], gapUntil: null, reloadTriedAt: now, reloadedAt: now };
  await run.checkpoint(state);
  return state;
}

/** Loads the whole list, and gives the position in the delta log up to which it holds every change. */
async function loadArchive(run: CveListRun): Promise<string> {
  run.progress('the whole list');
  const archive = await run.download(run.settings.archiveUrl, ARCHIVE_LIMITS);
  // Git dates an archive's files by their commit. The current time would be too late for a cached archive.
  const committedAt = await archive.read(async (file) => file.modifiedAt);
  await archive.load();
  return new Date(Math.min(committedAt, run.startedAt.getTime()) - OVERLAP_MS).toISOString();
}

async function followLog(run: CveListRun, state: State): Promise<void> {
  const answer = await run.downloadIfChanged(below(run.settings.url, 'cves/deltaLog.json'));
  if (!answer) return;
  const log = await answer.read(readDeltaLog);
  // If the archive cannot fill the gap now, the gap is remembered and the log's own changes still load.
  if (state.position < log.oldestAt) state.gapUntil = log.oldestAt;
  if (state.gapUntil || changesAfter(log, state.position).length > MAX_SINGLE_RECORDS) await reload(run, state);
  await fetchChanges(run, state, log);
}

async function reload(run: CveListRun, state: State): Promise<void> {
  if (!hasPassed(RELOAD_PAUSE_MS, state.reloadTriedAt, run.startedAt)) return;
  const now = run.startedAt.toISOString();
  await run.attempt('The archive', async () => {
    const position = await loadArchive(run);
    // Drop changes older than the archive: it already contains them.
    state.pending = state.pending.filter(({ loggedAt }) => loggedAt > position);
    if (position > state.position) state.position = position;
    if (state.gapUntil && position >= state.gapUntil) state.gapUntil = null;
    state.reloadedAt = now;
  });
  state.reloadTriedAt = now;
  await run.checkpoint(state);
}

function reportOverdue(run: CveListRun, { gapUntil, pending }: State): void {
  if (gapUntil) {
    throw new ThreatsealError(
      'service_failed',
      `Changes before ${gapUntil} may be missing: the delta log starts there, and no archive as new has loaded yet.`,
    );
  }
  const [first, ...others] = pending.filter(({ since }) => hasPassed(OVERDUE_AFTER_MS, since, run.startedAt));
  if (!first) return;
  const subject = others.length > 0 ? `${first.id} (and ${others.length} more)` : first.id;
  run.warn(`${subject} is out of date and will be tried again: ${first.problem}`);
}
