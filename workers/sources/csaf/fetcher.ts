import { createHash } from 'node:crypto';
import { ThreatsealError } from '../../../shared/errors.ts';
import { compareText } from '../../../shared/text.ts';
import { DAY_MS, readIsoTime } from '../../../shared/time.ts';
import { publishersId } from '../../feeds/advisories/fact.ts';
import { hasPassed } from '../../ingest/fetch/calendar.ts';
import type { DownloadOptions, Fetcher, Run } from '../../ingest/fetch/fetcher.ts';
import { addressList, optionalAddress } from '../../ingest/fetch/setting.ts';
import { type IndexEntry, readChanges, readProviderIndexes, readRolieFeed } from './listings.ts';

interface Settings {
  providers: string[];
  archiveUrl: string | undefined;
}

interface State {
  /** For each index, a digest of every loaded revision. A time alone would miss backdated documents. */
  loaded: Record<string, string[]>;
  /** When the archive last loaded, and a digest of each revision in it. */
  archive?: { loadedAt: string; revisions: string[] };
}

type CsafRun = Run<Settings, State>;

const cisaFeed = (tree: string): string =>
  `https://raw.githubusercontent.com/cisagov/CSAF/develop/csaf_files/${tree}/white/cisa-csaf-${tree.toLowerCase()}-feed-tlp-white.json`;
const CISA_ARCHIVE = 'https://github.com/cisagov/CSAF/archive/refs/heads/develop.tar.gz';
/** Many edits leave a document's time in the index as it was, and only the archive shows those. */
const ARCHIVE_EVERY_MS = DAY_MS;
const ARCHIVE_LIMITS = { maxBytes: 2 ** 30, maxUnpackedBytes: 16 * 2 ** 30, maxMinutes: 60 };
const CHECKPOINT_EVERY = 50;
/** After this many consecutive failures the provider counts as down, and the rest waits for the next run. */
const MAX_UNANSWERED = 5;
const MISSING = [404, 410];

export const csafFetcher: Fetcher<Settings, State> = {
  everyMinutes: 60,
  bulk: true,
  settings: {
    providers: addressList('THREATSEAL_CSAF_URLS', ['IT', 'OT', 'VA'].map(cisaFeed), [
      'github.com',
      'codeload.github.com',
    ]),
    archiveUrl: optionalAddress('THREATSEAL_CSAF_ARCHIVE_URL'),
  },
  spacingMs: () => 100,
  async fetch(run) {
    const state: State = { ...run.state, loaded: { ...run.state?.loaded } };
    await run.attemptMinor('The archive', () => loadArchiveIfDue(run, state));
    let hasAnswer = false;
    for (const [position, provider] of run.settings.providers.entries()) {
      const label = `provider ${position + 1}`;
      const indexes: string[] = [];
      await run.attemptMinor(label, async () => indexes.push(...(await findIndexes(run, provider))));
      for (const index of indexes)
        if (await run.attemptMinor(label, () => syncIndex(run, index, state))) hasAnswer = true;
    }
    if (!hasAnswer) run.failOnWarnings();
  },
};

/** CISA's archive holds all its feeds, so it is no default for an operator who has left out one of the two large ones. */
export function archiveOf({ providers, archiveUrl }: Settings): string | undefined {
  return archiveUrl ?? (['IT', 'OT'].every((tree) => providers.includes(cisaFeed(tree))) ? CISA_ARCHIVE : undefined);
}

async function loadArchiveIfDue(run: CsafRun, state: State): Promise<void> {
  const url = archiveOf(run.settings);
  if (!url || !hasPassed(ARCHIVE_EVERY_MS, state.archive?.loadedAt, run.startedAt)) return;
  run.progress('the archive');
  const revisions: string[] = [];
  const archive = await run.download(url, ARCHIVE_LIMITS);
  await archive.load(({ id, revisedAt }) => revisions.push(archivedRevision(fileNameFor(id), revisedAt)));
  state.archive = { loadedAt: run.startedAt.toISOString(), revisions };
  await run.checkpoint(state);
}

/** The standard derives a document's file name from its id. */
function fileNameFor(id: string): string {
  return `${publishersId(id)
    .toLowerCase()
    .replace(/[^+\-a-z\d]+/g, '_')}.json`;
}

function archivedRevision(name: string, time: string | null): string {
  return digest(`${name} ${time}`);
}

async function findIndexes(run: CsafRun, address: string): Promise<string[]> {
  if (!fileName(address).endsWith('provider-metadata.json')) return [address];
  const metadata = await run.download(address);
  return metadata.read((file) => readProviderIndexes(file, metadata.url));
}

async function syncIndex(run: CsafRun, address: string, state: State): Promise<void> {
  const index = await run.downloadIfChanged(address);
  if (!index) return;
  const read = fileName(address).endsWith('.csv') ? readChanges : readRolieFeed;
  const entries = await index.read((file) => read(file, index.url));
  const key = digest(address);
  const known = new Set([...(state.loaded[key] ?? []), ...(state.archive?.revisions ?? [])]);
  const isLoaded = (entry: IndexEntry): boolean =>
    known.has(revisionOf(entry)) || known.has(archivedRevision(fileName(entry.url), readIsoTime(entry.updated)));
  const done = entries.filter(isLoaded).map(revisionOf);
  const due = entries.filter((entry) => !isLoaded(entry)).sort((a, b) => compareText(b.updated, a.updated));
  for (let start = 0; start < due.length; start += CHECKPOINT_EVERY) {
    run.progress(`${start} of ${due.length} documents`);
    const isAnswering = await loadDocuments(run, due.slice(start, start + CHECKPOINT_EVERY), done);
    state.loaded[key] = done;
    await run.checkpoint(state);
    if (!isAnswering) throw upstreamFault(`${MAX_UNANSWERED} documents in a row could not be fetched.`);
  }
  if (due.length > 0 && done.length === 0) throw upstreamFault('None of the documents that it lists has loaded.');
}

/** Adds to `done`; false if the provider stopped answering. A missing or damaged document holds up no other. */
async function loadDocuments(run: CsafRun, entries: IndexEntry[], done: string[]): Promise<boolean> {
  let unanswered = 0;
  for (const entry of entries) {
    const isLoaded = await run.attemptMinor(fileName(entry.url), async () => {
      if (run.isOwn(entry.url)) unanswered++;
      const hash = await findHash(run, entry.hashUrls);
      if (hash) unanswered = 0;
      const document = await run.download(entry.url, { tolerate: MISSING, maxMinutes: 2, ...(hash && { hash }) });
      unanswered = 0;
      if (MISSING.includes(document.status)) throw upstreamFault(`It is listed, but answers ${document.status}.`);
      await document.load();
    });
    if (isLoaded) done.push(revisionOf(entry));
    if (unanswered >= MAX_UNANSWERED) return false;
  }
  return true;
}

async function findHash(run: CsafRun, urls: string[]): Promise<DownloadOptions['hash']> {
  for (const url of urls) {
    const answer = await run.download(url, { tolerate: MISSING, maxBytes: 2 ** 16, maxMinutes: 1 });
    if (MISSING.includes(answer.status)) continue;
    const hex = /^\s*([\da-f]{128}|[\da-f]{64})(?:\s|$)/i.exec(await answer.text())?.[1]?.toLowerCase();
    if (!hex) throw upstreamFault('Its hash file holds no SHA-256 or SHA-512 hash.');
    return { algorithm: hex.length === 128 ? 'sha512' : 'sha256', hex };
  }
  return undefined;
}

function revisionOf({ url, updated }: IndexEntry): string {
  return digest(`${url} ${updated}`);
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 11);
}

function fileName(url: string): string {
  return new URL(url).pathname.split('/').at(-1) ?? '';
}

function upstreamFault(message: string): ThreatsealError {
  return new ThreatsealError('service_failed', message);
}
