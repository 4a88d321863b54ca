import { randomBytes } from 'node:crypto';
import type { Collection, Db, Document, FindOptions } from 'mongodb';
import type { CatalogueEvent } from '../../../shared/contract/events.ts';
import type { Feed } from '../../../shared/contract/feeds/names.ts';
import type { Canonical } from '../../../shared/envelope/canonical.ts';
import type { Head } from '../../../shared/server/cluster/head.ts';
import type { FeedModels, IndexKeys } from '../feed-model.ts';

export interface HeadDocument extends Head {
  _id: 'head';
  /** Live records per feed. */
  counts: Partial<Record<Feed, number>>;
  /** The feeds that hold sample records. */
  samples: Feed[];
  /** Every transaction raises it first, so that no two can overlap. */
  writes: number;
}

/** One write's place in history. */
export interface BatchDocument {
  /** The last sequence number that it used. */
  _id: number;
  token: string;
  /** Set when it also stands for the earlier writes of its era, whose own documents are deleted. */
  folded?: true;
}

export interface FactDocument {
  /** `feed/id source part`, then the entry's key if there is one. */
  _id: string;
  record: string;
  source: string;
  part: string;
  /** Sorts by the record's time, then the file's, then content. The greatest wins, whatever the order of import. */
  revision: string;
  /** The version of the parser that made it; absent means 1. */
  parser?: number;
  edition_at: string;
  hash: string;
  links?: string[];
  /** The key of the upstream entry: see `Fact`. */
  entry?: string;
  /** Goes with `entry` as far as the write, and is not stored. */
  clue?: unknown;
  /** The former `data` of a fact without an entry key, once a fact with one has replaced it. */
  superseded?: string;
  /** JSON text; null once the source has withdrawn it. */
  data: string | null;
}

/** A deleted record stays as a tombstone, with `full` null, so that the change feed can report it. */
export interface RecordDocument {
  /** `feed/id` */
  _id: string;
  feed: Feed;
  id: string;
  seq: number;
  changed_at: string;
  /** Where in the history only its list item or index keys last changed. Indexes follow this; the change feed does not. */
  reindexed?: number;
  /** Of the content, without the overlay. */
  hash: string | null;
  full: Canonical | null;
  item: Canonical | null;
  /** JSON text that a query worker's index is built from. */
  search: string | null;
  filing: IndexKeys | null;
  /** Readers must pass `full` and `item` through `servedText`, which puts this in. */
  overlay: Canonical | null;
}

export interface EventDocument extends CatalogueEvent {
  /** What `id` is searched by, so that any letter case finds it. */
  lower_id: string;
}

export interface SourceDocument {
  _id: string;
  last_success_at?: string;
  last_error?: string | null;
  /** The newest edition that listed everything the source has. */
  complete_edition_at?: string;
  /** The parser version of the last load that came to its end. */
  loaded_with?: number;
  /** The latest upstream time among the facts that this parser version found stored. */
  reread?: { parser: number; until: string };
  /** For package advisories, the ecosystems that a load has read to their end. */
  ecosystems?: string[];
}

export interface WritersDocument {
  _id: 'writers';
  queue: Array<{ ticket: string; session: Document; beat: Date }>;
}

/** Runs a read with the options that choose its member of the replica set. The read may be run twice. */
export type OnAnyMember = <Result>(
  read: (member: Pick<FindOptions, 'session' | 'readPreference' | 'maxTimeMS'>) => Promise<Result>,
) => Promise<Result>;

export interface Store {
  db: Db;
  head: Collection<HeadDocument>;
  writers: Collection<WritersDocument>;
  batches: Collection<BatchDocument>;
  facts: Collection<FactDocument>;
  records: Collection<RecordDocument>;
  events: Collection<EventDocument>;
  sources: Collection<SourceDocument>;
  /** For the reads that answer queries, which a query worker may send to secondaries. */
  onAnyMember: OnAnyMember;
}

/** A store that can be written to. Readers take the bare store, and so load no merge. */
export interface Catalogue extends Store {
  feeds: FeedModels;
}

/** The index through which one feed's changes are read without walking the others'. */
export const BY_FEED_AND_SEQ = { feed: 1, seq: 1 } as const;

export const NEWEST_EVENTS_FIRST = { at: -1, id: -1, _id: -1 } as const;

export function feedsInBuildOrder({ feeds }: Catalogue): Feed[] {
  return Object.keys(feeds) as Feed[];
}

export function recordKey(feed: Feed, id: string): string {
  return `${feed}/${id}`;
}

export function splitRecordKey(key: string): { feed: Feed; id: string } {
  const slash = key.indexOf('/');
  return { feed: key.slice(0, slash) as Feed, id: key.slice(slash + 1) };
}

export function newToken(): string {
  return randomBytes(9).toString('base64url');
}

export function collectionsOf(db: Db): Store {
  return {
    db,
    head: db.collection('meta'),
    writers: db.collection('meta'),
    batches: db.collection('batches'),
    facts: db.collection('facts'),
    records: db.collection('records'),
    events: db.collection('events'),
    sources: db.collection('sources'),
    onAnyMember: (read) => read({}),
  };
}

/** Creates whatever is missing. Any number of processes may do so at once. */
export async function openStore(db: Db): Promise<Store> {
  const store = collectionsOf(db);
  await Promise.all([
    store.facts.createIndexes([{ key: { record: 1 } }, { key: { source: 1 } }, { key: { links: 1 }, sparse: true }]),
    store.records.createIndexes([
      { key: { seq: 1 } },
      { key: BY_FEED_AND_SEQ },
      { key: { reindexed: 1 }, sparse: true },
      {
        name: 'filing',
        key: { feed: 1, 'filing.terms': 1, 'filing.time': -1, id: -1 },
        partialFilterExpression: { filing: { $type: 'object' } },
      },
    ]),
    store.events.createIndexes([
      { name: 'by_time', key: { ...NEWEST_EVENTS_FIRST, feed: 1 } },
      { name: 'by_type', key: { type: 1, ...NEWEST_EVENTS_FIRST, feed: 1 } },
      { name: 'by_id', key: { lower_id: 1 } },
    ]),
    beginHistory(store),
  ]);
  return store;
}

async function beginHistory(store: Store): Promise<void> {
  const first = await store.batches.findOneAndUpdate(
    { _id: 0 },
    { $setOnInsert: { token: newToken() } },
    { upsert: true, returnDocument: 'after' },
  );
  const head = { seq: 0, token: first?.token, counts: {}, samples: [], writes: 0 };
  await store.head.updateOne({ _id: 'head' }, { $setOnInsert: head }, { upsert: true });
  await store.writers.updateOne({ _id: 'writers' }, { $setOnInsert: { queue: [] } }, { upsert: true });
}
