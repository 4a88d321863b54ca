import type { Feed } from '../../../shared/contract/feeds/names.ts';
import { refuse } from '../../../shared/errors.ts';
import type { Head } from '../../../shared/server/cluster/head.ts';
import { withdrawSnapshotsBefore } from '../../../shared/server/stores/snapshot-store.ts';
import { type RecordRef, SUPPRESSION_SOURCE } from '../feed-model.ts';
import { type Catalogue, recordKey, splitRecordKey } from '../store/collections.ts';
import { type Transaction, transact } from '../store/transaction.ts';
import { writeFacts } from './apply-facts.ts';
import { loadCluster } from './clusters.ts';
import { loadFacts, toFactDocument } from './fact-documents.ts';
import { rebuild } from './rebuild.ts';

export interface Suppression extends RecordRef {
  suppressed_at: string;
}

/** The new head, and the record's id as it is stored. */
type Changed = Head & { id: string };

/** Takes a record out of everything served. The mark is a fact of its own, so no later sync can undo it. */
export function suppress(store: Catalogue, feed: Feed, id: string): Promise<Changed> {
  return changeRecord(store, feed, id, async (transaction, key) => {
    const isLive = await store.records.findOne({ _id: key, hash: { $ne: null } }, { session: transaction.session });
    if (!isLive && (await marksOn(transaction, key)).length > 0) return;
    if (!isLive) refuse(`There is no record ${id} in ${feed}.`);
    // Each id behind the record is marked, so that none returns if an edit splits the record.
    const sets = await loadCluster(transaction, key);
    const marks = [...sets.keys()].map((member) => ({
      ...splitRecordKey(member),
      revisedAt: null,
      editionAt: null,
      data: true,
    }));
    await writeFacts(
      transaction,
      marks.map((mark) => toFactDocument(SUPPRESSION_SOURCE, mark, transaction.changedAt)),
    );
    await withdrawSnapshotsBefore(store.db, transaction.head.seq, transaction.session);
  });
}

export function unsuppress(store: Catalogue, feed: Feed, id: string): Promise<Changed> {
  return changeRecord(store, feed, id, async (transaction, key) => {
    const keys = await marksOn(transaction, key);
    if (keys.length === 0) refuse(`${id} in ${feed} is not suppressed.`);
    await store.facts.deleteMany(
      { record: { $in: keys }, source: SUPPRESSION_SOURCE },
      { session: transaction.session },
    );
    await rebuild(transaction, await loadFacts(transaction, keys));
  });
}

async function changeRecord(
  store: Catalogue,
  feed: Feed,
  id: string,
  change: (transaction: Transaction, key: string) => Promise<void>,
): Promise<Changed> {
  const { head, result } = await transact(store, async (transaction) => {
    const key = await findKey(transaction, feed, id);
    await change(transaction, key);
    return splitRecordKey(key);
  });
  return { ...head, id: result.id };
}

export async function listSuppressions(store: Catalogue): Promise<Suppression[]> {
  const marks = await store.facts.find({ source: SUPPRESSION_SOURCE }).sort({ _id: 1 }).toArray();
  return marks.map((mark) => ({ ...splitRecordKey(mark.record), suppressed_at: mark.edition_at }));
}

/**
 * An advisory's id may be given in any letter case, as in its route. The facts are searched, since a suppressed record
 * has no index keys. Of several spellings, the record has the one that sorts first.
 */
async function findKey({ store, session }: Transaction, feed: Feed, id: string): Promise<string> {
  const key = recordKey(feed, id);
  if (feed !== 'advisories') return key;
  const stored = await store.facts.distinct('record', { record: { $regex: `^${recordKey(feed, '')}` } }, { session });
  return stored.sort().find((one) => one.toLowerCase() === key.toLowerCase()) ?? key;
}

/** The marked ids among this one and those that have become one record with it. */
async function marksOn(transaction: Transaction, key: string): Promise<string[]> {
  const sets = await loadCluster(transaction, key);
  const facts = [...sets.values()].flatMap((set) => [...set.values()]);
  return facts.filter(({ source }) => source === SUPPRESSION_SOURCE).map(({ record }) => record);
}
