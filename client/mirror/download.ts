import { availableParallelism } from 'node:os';
import { MAX_CHANGES_PAGE_SIZE } from '../../shared/contract/changes.ts';
import { type Feed, PACKAGE_FEED } from '../../shared/contract/feeds/names.ts';
import { formatCount } from '../../shared/text.ts';
import type { Client } from '../api/types.ts';
import { ClientError } from '../errors.ts';
import { countRecords } from '../verify/verify-snapshot.ts';
import { addressOf } from './indexes/ids.ts';
import { type EarlyIndexing, indexEarly } from './log/index-early.ts';
import { indexSegments } from './log/maintain.ts';
import { openSegments } from './log/read-segments.ts';
import { writeSegment } from './log/write-segment.ts';
import type { Copy } from './state.ts';

export interface Download {
  dir: string;
  client: Client;
  /** What the copy holds: the package advisories, some of the other feeds, or if absent all the other feeds. */
  feeds: Feed[] | undefined;
  /** Whether the service is asked for these feeds' changes alone. Otherwise the others are dropped here. */
  isFiltered: boolean;
  onProgress(text: string): void;
}

/** A copy that is verified and indexed, but not yet committed. */
export interface Downloaded {
  copy: Copy;
  took_snapshot: boolean;
  upserted: number;
  deleted: number;
}

/** The feed does not say how many changes remain. A backlog that reaches this share of the mirror is taken as long. */
const LONG_BACKLOG_SHARE = 0.1;
const HAS_SPARE_CORE = availableParallelism() > 1;
/** A smaller snapshot is indexed in less time than a thread takes to start. */
const BYTES_WORTH_A_THREAD = 8 * 2 ** 20;

/** A whole new copy. `notBefore` is the time of the last snapshot that the mirror took. */
export async function takeSnapshot({ dir, client, feeds, onProgress }: Download, notBefore?: string): Promise<Copy> {
  const feed = feeds?.includes(PACKAGE_FEED) ? PACKAGE_FEED : undefined;
  // The signed form is canonical, so a line begins with its feed.
  const openings = feeds?.map((name) => Buffer.from(`{"feed":"${name}",`));
  let count = 0;
  let keptBytes = 0;
  let early: EarlyIndexing | undefined;
  try {
    const { segment, result } = await writeSegment(dir, (add, file) =>
      client.getSnapshot({
        feed,
        onRecord(line) {
          if (++count % 1000 === 0) onProgress(`snapshot: ${formatCount(count)} records so far`);
          if (openings?.every((opening) => !opening.equals(line.subarray(0, opening.length)))) return;
          add(line);
          keptBytes += line.length;
          if (HAS_SPARE_CORE && keptBytes > BYTES_WORTH_A_THREAD) early ??= indexEarly(dir, file);
        },
      }),
    );
    const { generated_at, data } = result;
    refuseRollback(generated_at, notBefore);
    onProgress('snapshot: verified; indexing');
    await early?.finish();
    await indexSegments(dir, [segment]);
    const { cursor, notices } = data;
    const counts = feeds ? Object.fromEntries(feeds.map((name) => [name, data.counts[name] ?? 0])) : data.counts;
    return { cursor, snapshot_at: generated_at, updated_at: generated_at, counts, notices, segments: [segment] };
  } finally {
    await early?.stop();
  }
}

function refuseRollback(builtAt: string, notBefore: string | undefined): void {
  if (notBefore !== undefined && Date.parse(builtAt) < Date.parse(notBefore)) {
    throw new ClientError(
      'stale_packet',
      `The snapshot was built at ${builtAt}, before the last one that this mirror took (${notBefore}). ` +
        'If the service was restored from a backup, have its operator run `threatseal snapshot`.',
    );
  }
}

/**
 * The copy with every change up to the present. `onLongBacklog` is called at most once, with the time of the last
 * change read; if it returns a copy, that is the result. When a later page fails, `keep` gets the copy so far.
 */
export async function followChanges(
  { dir, client, feeds, isFiltered, onProgress }: Download,
  from: Copy,
  keep: (soFar: Copy) => void,
  onLongBacklog?: (reached: string) => Promise<Downloaded | null>,
): Promise<Downloaded> {
  const before = openSegments(dir, from.segments);
  const counts = { ...from.counts };
  const isLive = new Map<string, boolean>();
  const tally = { upserted: 0, deleted: 0 };
  let longBacklog = countRecords(from) * LONG_BACKLOG_SHARE;
  let { cursor } = from;
  let failure: ClientError | undefined;

  async function* pagesUntilFailure(): ReturnType<Client['iterateChanges']> {
    try {
      yield* client.iterateChanges(cursor, { feed: isFiltered ? feeds : undefined, limit: MAX_CHANGES_PAGE_SIZE });
    } catch (error) {
      // Pages from a history that the service has lost are not worth keeping.
      if (!(error instanceof ClientError) || error.code === 'cursor_expired' || isLive.size === 0) throw error;
      failure = error;
    }
  }

  const { segment, result: replacement } = await writeSegment(dir, async (add) => {
    for await (const page of pagesUntilFailure()) {
      for (const { feed, id, record } of page.items) {
        if (feeds && !feeds.includes(feed)) continue;
        const wasLive = isLive.get(addressOf(feed, id)) ?? before.has(feed, id);
        if (!wasLive && !record) continue;
        add(JSON.stringify({ feed, id, record }));
        isLive.set(addressOf(feed, id), record !== null);
        counts[feed] = (counts[feed] ?? 0) + Number(record !== null) - Number(wasLive);
        tally[record ? 'upserted' : 'deleted']++;
      }
      cursor = page.next_cursor;
      const last = page.items.at(-1);
      if (!page.has_next || !last) continue;
      onProgress(`changes: ${formatCount(isLive.size)} records so far`);
      if (isLive.size < longBacklog) continue;
      longBacklog = Number.POSITIVE_INFINITY;
      const other = await onLongBacklog?.(last.changed_at);
      if (other) return other;
    }
    return null;
  }).finally(before.close);
  if (replacement) return replacement;

  const added = isLive.size > 0 ? [segment] : [];
  await indexSegments(dir, added);
  const copy = { ...from, cursor, counts, segments: [...from.segments, ...added] };
  if (!failure) return { copy: { ...copy, updated_at: new Date().toISOString() }, took_snapshot: false, ...tally };
  // It is not up to date, so it keeps the time of its last whole update.
  keep(copy);
  throw failure;
}
