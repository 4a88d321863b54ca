import { messageOf } from '../../../shared/errors.ts';
import { DAY_MS, readIsoTime } from '../../../shared/time.ts';
import { hasPassed } from '../../ingest/fetch/calendar.ts';
import type { Download, Fetcher, Run } from '../../ingest/fetch/fetcher.ts';
import { address, below } from '../../ingest/fetch/setting.ts';
import { SAMPLE_BYTES, wrongFile } from '../../ingest/files/bad-file.ts';
import { readWhole } from '../../ingest/files/text.ts';
import { traitsOf } from '../../ingest/http/upstream-error.ts';
import type { InputFile } from '../../ingest/source.ts';

/** What the `.meta` file beside a feed says. */
interface FeedMeta {
  builtAt: string;
  /** Of the unpacked JSON, in lower case. */
  sha256: string;
}

interface State {
  /** The edition of each feed that was last loaded whole, by `modified` or its year. */
  loaded: Record<string, FeedMeta>;
  /** When every year last matched its `.meta`; null while a comparison is pending. */
  comparedAt: string | null;
}

type NvdRun = Run<{ url: string }, State>;

/** The 2002 feed also holds 1999 to 2001. */
const FIRST_YEAR = 2002;
/** NVD says that `modified` covers eight days; one is kept as a margin. */
const MODIFIED_COVERS_MS = 7 * DAY_MS;
/** The yearly files are rebuilt nightly, and only they show the edits that leave `lastModified` alone. */
const COMPARE_EVERY_MS = DAY_MS;
const FEED_LIMITS = { maxBytes: 512 * 2 ** 20, maxUnpackedBytes: 8 * 2 ** 30, maxMinutes: 30 };

export const fetcher: Fetcher<{ url: string }, State> = {
  everyMinutes: 30,
  bulk: true,
  settings: { url: address('THREATSEAL_NVD_URL', 'https://nvd.nist.gov/feeds/json/cve/2.0/') },
  async fetch(run) {
    const state: State = { loaded: { ...run.state?.loaded }, comparedAt: run.state?.comparedAt ?? null };
    const modified = await unlessMissing(run, fetchMeta(run, 'modified'));
    if (isComparisonDue(state, modified, run.startedAt)) await compareYears(run, state);
    if (modified) await unlessMissing(run, loadIfChanged(run, state, 'modified', modified));
  },
};

/** The files of `modified` answer 404 now and then. Meanwhile the daily comparison of the years finds its changes. */
async function unlessMissing<Result>(run: NvdRun, work: Promise<Result>): Promise<Result | null> {
  try {
    return await work;
  } catch (error) {
    if (traitsOf(error).status !== 404) throw error;
    run.warn(`The latest changes are delayed: ${messageOf(error)}`);
    return null;
  }
}

function isComparisonDue({ loaded, comparedAt }: State, modified: FeedMeta | null, now: Date): boolean {
  if (!comparedAt || hasPassed(COMPARE_EVERY_MS, comparedAt, now)) return true;
  if (!modified) return false;
  // Compare upstream's own times: a mirror can stop updating and then catch up all at once.
  return Date.parse(modified.builtAt) - Date.parse(loaded.modified?.builtAt ?? comparedAt) > MODIFIED_COVERS_MS;
}

/** Newest first, because recent CVEs are the ones that callers ask for. */
async function compareYears(run: NvdRun, state: State): Promise<void> {
  const thisYear = run.startedAt.getUTCFullYear();
  let isComplete = true;
  state.comparedAt = null;
  for (let year = thisYear; year >= FIRST_YEAR; year--) {
    run.progress(`${year} (${thisYear - year + 1} of ${thisYear - FIRST_YEAR + 1})`);
    if (!(await run.attempt(`The ${year} feed`, () => compareYear(run, state, year)))) isComplete = false;
  }
  if (isComplete) state.comparedAt = run.startedAt.toISOString();
  await run.checkpoint(state);
}

async function compareYear(run: NvdRun, state: State, year: number): Promise<void> {
  const feed = String(year);
  // A year's file appears some time after its first CVEs, which `modified` carries meanwhile.
  const mayBeAbsent = !state.loaded[feed] && run.startedAt.getTime() < Date.UTC(year, 1);
  const answer = await run.download(feedUrl(run, feed, 'meta'), { tolerate: mayBeAbsent ? [404] : [] });
  if (answer.status !== 404) await loadIfChanged(run, state, feed, await answer.read(readFeedMeta));
}

async function loadIfChanged(run: NvdRun, state: State, feed: string, announced: FeedMeta): Promise<void> {
  if (state.loaded[feed]?.sha256 === announced.sha256) return;
  const { file, meta } = await downloadEdition(run, feed, announced);
  await file.load();
  state.loaded[feed] = meta;
  await run.checkpoint(state);
}

/** A feed that was rebuilt after its `.meta` was read fails the hash, so a failure reads the `.meta` again. */
async function downloadEdition(
  run: NvdRun,
  feed: string,
  announced: FeedMeta,
): Promise<{ file: Download; meta: FeedMeta }> {
  const download = ({ sha256 }: FeedMeta): Promise<Download> =>
    run.download(feedUrl(run, feed, 'json.gz'), {
      ...FEED_LIMITS,
      hash: { algorithm: 'sha256', hex: sha256, unpacked: true },
    });
  try {
    return { file: await download(announced), meta: announced };
  } catch (error) {
    const meta = await fetchMeta(run, feed).catch(() => announced);
    if (meta.sha256 === announced.sha256) throw error;
    return { file: await download(meta), meta };
  }
}

async function fetchMeta(run: NvdRun, feed: string): Promise<FeedMeta> {
  return (await run.download(feedUrl(run, feed, 'meta'))).read(readFeedMeta);
}

async function readFeedMeta(file: InputFile): Promise<FeedMeta> {
  const text = (await readWhole(file)).toString();
  const builtAt = readIsoTime(/^lastModifiedDate:(.*)$/m.exec(text)?.[1]);
  const sha256 = /^sha256: *([\da-f]{64}) *$/im.exec(text)?.[1]?.toLowerCase();
  if (builtAt && sha256) return { builtAt, sha256 };
  throw wrongFile(file, 'an NVD .meta file with lastModifiedDate and sha256', text.slice(0, SAMPLE_BYTES));
}

function feedUrl(run: NvdRun, feed: string, extension: string): string {
  return below(run.settings.url, `nvdcve-2.0-${feed}.${extension}`);
}
