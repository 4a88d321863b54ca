import { refuse } from '../../../shared/errors.ts';
import type { Fetcher, Run } from '../../ingest/fetch/fetcher.ts';
import { address, below } from '../../ingest/fetch/setting.ts';
import { readAnswer } from '../../ingest/formats/leak-posts/post-list.ts';
import { tracker } from './tracker.ts';

interface Settings {
  url: string;
}

interface State {
  /** The years whose list has been loaded. */
  years: number[];
}

const FIRST_YEAR = 2020;
/** In spite of its name, `offset` is the number of rows, and this is its maximum. No way to page further is known. */
const ROWS = 'offset/1000';

export const fetcher: Fetcher<Settings, State> = {
  everyMinutes: 60,
  offByDefault: true,
  settings: { url: address('THREATSEAL_RANSOMFEED_URL', 'https://api.ransomfeed.it') },
  // The API allows five requests a minute.
  spacingMs: () => 13_000,
  async fetch(run) {
    if ((await load(run, ROWS)) === 0) refuse("Ransomfeed's list of claims is empty.");
    const years = [...(run.state?.years ?? [])];
    for (let year = run.startedAt.getUTCFullYear(); year >= FIRST_YEAR; year--) {
      if (years.includes(year)) continue;
      run.progress(String(year));
      if (await run.attempt(String(year), () => load(run, `date/${year}/${ROWS}`))) years.push(year);
      await run.checkpoint({ years });
    }
  },
};

async function load(run: Run<Settings, State>, path: string): Promise<number> {
  const answer = await run.download(below(run.settings.url, path));
  const posts = await answer.read((file) => readAnswer(file, tracker, run.startedAt));
  await run.load(path, posts);
  return posts.length;
}
