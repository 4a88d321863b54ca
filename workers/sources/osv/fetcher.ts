import type { Fetcher, Run } from '../../ingest/fetch/fetcher.ts';
import { below } from '../../ingest/fetch/setting.ts';
import { advance, notLoaded, type Position, type Revision, readRevisions } from './revisions.ts';
import { type Choice, DEFAULT_ECOSYSTEMS, settings } from './settings.ts';

/** Where OSV files an advisory that names no package, as a withdrawn one may. */
const NO_ECOSYSTEM = '[EMPTY]';
/** For more changed advisories than this, the folder's archive is cheaper than a request for each. */
const MAX_SINGLE_DOWNLOADS = 1000;
const MAX_FAILURES = 3;
const ARCHIVE_LIMITS = { maxBytes: 4 * 2 ** 30, maxUnpackedBytes: 64 * 2 ** 30, maxMinutes: 120 };

type Settings = { url: string; ecosystems: Choice };
/** By folder. */
type Positions = Record<string, Position>;
type OsvRun = Run<Settings, Positions>;

export const fetcher: Fetcher<Settings, Positions> = {
  everyMinutes: 60,
  bulk: true,
  settings,
  async fetch(run) {
    const positions = { ...run.state };
    for (const ecosystem of await chooseEcosystems(run, positions))
      await run.attempt(ecosystem, () => syncFolder(run, ecosystem, positions));

    if (Object.keys(positions).length === 0) return;
    // What lost its ecosystem before the first load was never in the catalogue.
    positions[NO_ECOSYSTEM] ??= {
      through: Math.max(...Object.values(positions).map(({ through }) => through)),
      loaded: [],
    };
    await run.checkpoint(positions);
    await run.attempt('withdrawn advisories', () => syncFolder(run, NO_ECOSYSTEM, positions));
  },
};

/** A private copy of the bucket may lack some of the defaults. Its `ecosystems.txt` then says which it has. */
async function chooseEcosystems(run: OsvRun, positions: Positions): Promise<string[]> {
  const { hasDefaults, named } = run.settings.ecosystems;
  let defaults = hasDefaults ? DEFAULT_ECOSYSTEMS : [];
  if (defaults.some((name) => !positions[name])) {
    const list = await run.download(below(run.settings.url, 'ecosystems.txt'), { tolerate: [404] });
    const folders = list.status === 404 ? defaults : (await list.text()).split('\n').map((line) => line.trim());
    const offered = defaults.filter((name) => folders.includes(name) || positions[name]);
    // A list that names none of them is no list. The archives' own errors then say what is wrong.
    if (offered.length > 0) defaults = offered;
  }
  return [...new Set([...defaults, ...named])];
}

async function syncFolder(run: OsvRun, folder: string, positions: Positions): Promise<void> {
  async function save(position: Position): Promise<Position> {
    positions[folder] = position;
    await run.checkpoint(positions);
    return position;
  }

  const known = positions[folder];
  let position = known ?? (await save(await loadArchive(run, folder)));
  if (folder !== NO_ECOSYSTEM) await run.noteCovered(folder);
  const tolerate = folder === NO_ECOSYSTEM ? [404] : [];
  const list = await run.downloadIfChanged(addressOf(run, folder, 'modified_id.csv'), { tolerate });
  if (!list || list.status === 404) return;

  let pending = await list.read((file) => readRevisions(file, position));
  if (known && pending.length > MAX_SINGLE_DOWNLOADS) {
    position = await save(await loadArchive(run, folder));
    pending = notLoaded(pending, position);
  }
  const loaded = await loadEach(run, folder, pending);
  const next = { ...position, loaded: [...position.loaded, ...loaded] };
  await save(loaded.length === pending.length ? advance(next, run.startedAt.getTime()) : next);
}

/** The position comes from the archive's own advisories, because the list may be newer than the archive. */
async function loadArchive(run: OsvRun, folder: string): Promise<Position> {
  run.progress(`${folder}: all advisories`);
  const loaded: Revision[] = [];
  const archive = await run.download(addressOf(run, folder, 'all.zip'), ARCHIVE_LIMITS);
  await archive.load(({ id, revisedAt }) => {
    if (revisedAt) loaded.push({ id, time: Date.parse(revisedAt) });
  });
  return advance({ through: 0, loaded }, run.startedAt.getTime());
}

/** Returns the revisions that were loaded. */
async function loadEach(run: OsvRun, folder: string, pending: Revision[]): Promise<Revision[]> {
  const loaded: Revision[] = [];
  for (const [at, revision] of pending.entries()) {
    if (at - loaded.length >= MAX_FAILURES) {
      run.failOnWarnings();
      break;
    }
    run.progress(`${folder}: advisory ${at + 1} of ${pending.length}`);
    const load = async (): Promise<void> => (await run.download(addressOf(run, folder, `${revision.id}.json`))).load();
    if (await run.attemptMinor(revision.id, load)) loaded.push(revision);
  }
  return loaded;
}

function addressOf(run: OsvRun, folder: string, file: string): string {
  return below(run.settings.url, `${encodeURIComponent(folder)}/${file}`);
}
