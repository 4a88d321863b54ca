import { refuse } from '../../../shared/errors.ts';
import { DAY_MS } from '../../../shared/time.ts';
import { addDays, dayOf, hasPassed } from '../../ingest/fetch/calendar.ts';
import type { Fetcher, Run } from '../../ingest/fetch/fetcher.ts';
import { address, below } from '../../ingest/fetch/setting.ts';
import { readAnswer } from '../../ingest/formats/leak-posts/post-list.ts';
import { retractUnlisted } from './retract.ts';
import { tracker } from './tracker.ts';

interface Settings {
  url: string;
}

interface State {
  /** Every day from `oldest` to `newest` has been loaded since `historyAt`. */
  oldest: string;
  newest: string;
  /** When the latest reading of history began. */
  historyAt?: string;
  /** Warnings about periods of that reading. They stand until the next. */
  doubts?: string[];
}

const FIRST_DAY = '2020-01-01';
const OVERLAP_DAYS = 7;
/** Answers are not paged, so this bounds their size. */
const DAYS_A_REQUEST = 180;
/** Old posts are removed, and new ones are added with old dates. */
const HISTORY_EVERY_MS = 7 * DAY_MS;

export const fetcher: Fetcher<Settings, State> = {
  everyMinutes: 30,
  settings: { url: address('THREATSEAL_RANSOMLOOK_URL', 'https://www.ransomlook.io/api') },
  spacingMs: () => 1000,
  async fetch(run) {
    await loadHistory(run, await loadLatest(run));
  },
};

async function loadLatest(run: Run<Settings, State>): Promise<State> {
  const now = run.startedAt.toISOString();
  const today = dayOf(now);
  const saved = run.state;
  const resumed = saved && !hasPassed(HISTORY_EVERY_MS, saved.historyAt, run.startedAt) ? saved : undefined;
  const from = resumed ? addDays(earlier(resumed.newest, today), -OVERLAP_DAYS) : addDays(today, -DAYS_A_REQUEST);
  // The tracker's times have no zone, so its day may be ahead of ours.
  const { count, doubt } = await loadPeriod(run, from, addDays(today, 1));
  if (count === 0) refuse(`RansomLook's list of posts since ${from} is empty.`);
  if (resumed && doubt) run.warn(doubt);
  const state = { ...(resumed ?? { oldest: from, historyAt: now, doubts: doubt ? [doubt] : [] }), newest: today };
  await run.checkpoint(state);
  return state;
}

/** Newest first, so that a new catalogue is useful early. */
async function loadHistory(run: Run<Settings, State>, state: State): Promise<void> {
  const doubts = [...(state.doubts ?? [])];
  for (let { oldest } = state; oldest > FIRST_DAY; ) {
    const from = addDays(oldest, -DAYS_A_REQUEST);
    run.progress(`posts before ${oldest}`);
    const { doubt } = await loadPeriod(run, from, oldest);
    if (doubt) doubts.push(doubt);
    oldest = from;
    await run.checkpoint({ ...state, oldest, doubts });
  }
  for (const doubt of doubts) run.warn(doubt);
}

async function loadPeriod(
  run: Run<Settings, State>,
  from: string,
  to: string,
): Promise<{ count: number; doubt: string | null }> {
  const answer = await run.download(below(run.settings.url, `posts/period/${from}/${to}`));
  const posts = await answer.read((file) => readAnswer(file, tracker, run.startedAt));
  await run.load(`posts from ${from} to ${to}`, posts);
  return { count: posts.length, doubt: await retractUnlisted(run, from, to, posts) };
}

function earlier(day: string, other: string): string {
  return day < other ? day : other;
}
