import { isDeepStrictEqual } from 'node:util';
import { FEEDS, type Feed, MAIN_FEEDS, PACKAGE_FEED } from '../../shared/contract/feeds/names.ts';
import type { Status } from '../../shared/contract/service.ts';
import { ThreatsealError } from '../../shared/errors.ts';
import { createClient } from '../api/client.ts';
import type { ClientOptions } from '../api/options.ts';
import type { Client } from '../api/types.ts';
import { ClientError } from '../errors.ts';
import { catchUp } from './catch-up.ts';
import type { Downloaded } from './download.ts';
import { type LockedFolder, lockFolder } from './folder.ts';
import { combine } from './open.ts';
import { type Copy, EMPTY_STATE, type State } from './state.ts';

export interface MirrorOptions extends Omit<ClientOptions, 'keyStore'> {
  /** The feeds to keep; the mirror drops any other. By default those last chosen, and at first all. */
  feeds?: readonly Feed[] | undefined;
  /** Called often; each text replaces the last. */
  onProgress?(text: string): void;
  /** Something that the user should know of, such as a fresh start. */
  onNotice?(text: string): void;
}

export interface MirrorUpdate extends Omit<Copy, 'segments' | 'notices' | 'sources'> {
  took_snapshot: boolean;
  /** The changes applied, after the snapshot if one was taken. */
  upserted: number;
  deleted: number;
  public_key: string | null;
}

/** Brings the mirror in `dir` up to date, making it if need be. If this fails, the folder holds a whole earlier state. */
export async function updateMirror(dir: string, options: MirrorOptions): Promise<MirrorUpdate> {
  try {
    const folder = await lockFolder(dir, () => options.onNotice?.(`Waiting for another update of ${dir} to end.`));
    return await update(dir, folder, options).finally(folder.release);
  } catch (error) {
    throw explain(error, dir);
  }
}

async function update(dir: string, folder: LockedFolder, options: MirrorOptions): Promise<MirrorUpdate> {
  const { onProgress = () => {}, onNotice = () => {}, feeds: given, ...clientOptions } = options;
  const held = folder.state;
  const feeds = given ? readChoice(given) : held.feeds;
  // The key is committed with the records that it verified.
  let { public_key } = held;
  const keyStore = {
    load: async () => public_key,
    async save(key: string) {
      public_key = key;
    },
  };
  const client = createClient({ ...clientOptions, keyStore });
  const status = await askStatus(client);
  const sources = status?.sources.map(({ name, last_success_at }) => ({ name, last_success_at }));

  const main = mainAmong(feeds);
  const wantsPackages = feeds?.includes(PACKAGE_FEED) ?? true;
  let state: State = {
    ...EMPTY_STATE,
    feeds,
    copy: isDeepStrictEqual(main, mainAmong(held.feeds)) ? held.copy : null,
    packages: wantsPackages ? held.packages : undefined,
  };
  function commit(change: Partial<State>): void {
    state = { ...state, public_key, ...change };
    folder.commit(state);
  }

  const shared = { dir, client, onProgress, onNotice };
  const hasPackageFeed = status && PACKAGE_FEED in status.counts;
  const downloads: Downloaded[] = [];
  if (main?.length !== 0) {
    // The `feed` parameter came with the package advisories.
    const run = { ...shared, feeds: main, isFiltered: hasPackageFeed === true, snapshotAt: status?.snapshot_at };
    const commitSoFar = (copy: Copy): void => commit({ copy: { sources: loadedBy(copy, sources), ...copy } });
    downloads.push(
      await catchUp({ ...run, commitSoFar, commit: (copy) => commitSoFar({ ...copy, sources }) }, state.copy),
    );
  }
  const isOptional = downloads.length > 0;
  // A user who named the feed is told if the service's release lacks it.
  const hasNothingToFetch = status && !status.counts[PACKAGE_FEED] && !state.packages && (hasPackageFeed || !feeds);
  if (wantsPackages && !(isOptional && hasNothingToFetch)) {
    const run = {
      ...shared,
      feeds: [PACKAGE_FEED] as Feed[],
      isFiltered: true,
      snapshotAt: status?.package_snapshot_at,
      commitSoFar: (copy: Copy) =>
        commit({
          packages: {
            ecosystems: state.packages?.ecosystems ?? status?.ecosystems,
            sources: loadedBy(copy, sources),
            ...copy,
          },
        }),
    };
    const keep = (copy: Copy): void => commit({ packages: { ...copy, sources, ecosystems: status?.ecosystems } });
    try {
      downloads.push(await catchUp({ ...run, commit: keep }, state.packages));
    } catch (error) {
      const reason = whyNoPackages(error);
      if (!reason) throw error;
      if (!isOptional) throw new ThreatsealError('service_failed', `Cannot update ${dir}. ${reason}`, { cause: error });
      onNotice(`The package advisories were not updated. ${reason}`);
    }
  }

  const { cursor, snapshot_at, updated_at, counts, ecosystems } = combine(dir, state);
  const outcome = {
    took_snapshot: downloads.some(({ took_snapshot }) => took_snapshot),
    upserted: downloads.reduce((sum, { upserted }) => sum + upserted, 0),
    deleted: downloads.reduce((sum, { deleted }) => sum + deleted, 0),
  };
  return { ...outcome, counts, ecosystems, cursor, snapshot_at, updated_at, public_key };
}

/** Undefined for all feeds. */
function readChoice(given: readonly Feed[]): Feed[] | undefined {
  if (given.length === 0 || !given.every((feed) => FEEDS.includes(feed)))
    throw new ClientError('invalid_option', `The feeds to mirror must be one or more of: ${FEEDS.join(', ')}.`);
  const chosen = FEEDS.filter((feed) => given.includes(feed));
  return chosen.length < FEEDS.length ? chosen : undefined;
}

/** The chosen feeds of the main snapshot; undefined for all of them. */
function mainAmong(feeds: readonly Feed[] = FEEDS): Feed[] | undefined {
  const chosen = MAIN_FEEDS.filter((feed) => feeds.includes(feed));
  return chosen.length < MAIN_FEEDS.length ? chosen : undefined;
}

/** Asked first, so that it claims nothing that the records fetched after it lack. A key may not be allowed to ask. */
async function askStatus(client: Client): Promise<Status | undefined> {
  try {
    return await client.getStatus();
  } catch (error) {
    if (error instanceof ClientError && error.status) return undefined;
    throw error;
  }
}

/** A copy that stops short of the present lacks the loads that ended later, and may be from the middle of a first one. */
function loadedBy({ updated_at }: Copy, sources: Copy['sources']): Copy['sources'] {
  return sources?.map(({ name, last_success_at: at }) => ({
    name,
    last_success_at: at && at <= updated_at ? at : null,
  }));
}

/** Null unless the error only says that the service has none to give. */
function whyNoPackages(error: unknown): string | null {
  if (!(error instanceof ClientError)) return null;
  if (error.code === 'invalid_parameter') return 'The service is of a release that has no package advisories.';
  return error.code === 'snapshot_not_ready' ? error.message : null;
}

function explain(error: unknown, dir: string): unknown {
  if (error instanceof ClientError && error.code === 'wrong_key') {
    const advice =
      "A mirror's key is stored with its records. If the service's operator confirms that the key was replaced, " +
      `pin the new one and use a new folder in place of ${dir}.`;
    return new ClientError('wrong_key', `${error.message} ${advice}`, { cause: error });
  }
  if (error instanceof Error && 'syscall' in error) {
    return new ThreatsealError('service_failed', `Cannot update ${dir}: ${error.message}`, { cause: error });
  }
  return error;
}
