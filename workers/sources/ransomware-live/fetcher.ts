import { refuse } from '../../../shared/errors.ts';
import { addDays, dayOf, monthsBetween } from '../../ingest/fetch/calendar.ts';
import type { Fetcher, Run } from '../../ingest/fetch/fetcher.ts';
import { address, below } from '../../ingest/fetch/setting.ts';
import type { ParsedPost } from '../../ingest/formats/leak-posts/post.ts';
import { readAnswer } from '../../ingest/formats/leak-posts/post-list.ts';
import { tracker } from './tracker.ts';

interface Settings {
  url: string;
}

interface State {
  polledAt: string;
  /** Months still to be read whole, as `YYYY-MM`, newest first. */
  pending: string[];
  /** The month that the last run could not load. */
  failed?: string;
}

const FIRST_MONTH = '2020-01';
const DAYS_OF_EDITS = 14;

/** The free API allows a request a minute to each endpoint, so a run asks for the latest posts and at most one month. */
export const fetcher: Fetcher<Settings, State> = {
  everyMinutes: 15,
  offByDefault: true,
  settings: { url: address('THREATSEAL_RANSOMWARE_LIVE_URL', 'https://api.ransomware.live/v2') },
  async fetch(run) {
    const latest = await load(run, 'recentvictims');
    if (latest.length === 0) refuse("Ransomware.live's list of latest posts is empty.");
    const polledAt = run.startedAt.toISOString();
    const pending = pendingMonths(run.state, latest, polledAt);
    await run.checkpoint({ polledAt, pending });

    const [month, ...later] = pending;
    if (!month) return;
    run.progress(`${month} (${later.length} more months to go)`);
    const isLoaded = await run.attempt(month, () => load(run, `victims/${month.replace('-', '/')}`));
    if (isLoaded) return run.checkpoint({ polledAt, pending: later });
    // A month that keeps failing must not hold up the others.
    const hasFailedTwice = run.state?.failed === month;
    await run.checkpoint({ polledAt, pending: hasFailedTwice ? [...later, month] : pending, failed: month });
  },
};

/** All of history at first; then the months of a gap between polls, and once a day those whose posts may be edited. */
function pendingMonths(state: State | undefined, latest: ParsedPost[], now: string): string[] {
  if (!state) return monthsBetween(FIRST_MONTH, now).reverse();
  const reachesLastPoll = latest.some((post) => 'fact' in post && post.fact.part && post.fact.part <= state.polledAt);
  const isNewDay = dayOf(state.polledAt) !== dayOf(now);
  const missed = reachesLastPoll ? [] : monthsBetween(state.polledAt, now);
  const edited = isNewDay ? monthsBetween(addDays(now, -DAYS_OF_EDITS), now) : [];
  return [...new Set([...missed.reverse(), ...edited.reverse(), ...state.pending])];
}

async function load(run: Run<Settings, State>, path: string): Promise<ParsedPost[]> {
  const answer = await run.download(below(run.settings.url, path));
  const posts = await answer.read((file) => readAnswer(file, tracker, run.startedAt));
  await run.load(path, posts);
  return posts;
}
