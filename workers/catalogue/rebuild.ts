import type { AnyBulkWriteOperation } from 'mongodb';
import { canonical } from '../../shared/envelope/canonical.ts';
import { messageOf } from '../../shared/errors.ts';
import { type FactSet, hashOf, knownFacts } from './fact-documents.ts';
import { FEED_MODELS } from './feeds.ts';
import { type RecordDocument, splitRecordKey } from './store.ts';
import type { Transaction } from './transaction.ts';

/** Well inside MongoDB's 16 MB a document, even at three bytes a character. */
const MAX_RECORD_CHARACTERS = 5_000_000;

/** `absent`: the facts are kept, but make no record yet. */
export type Outcome = 'added' | 'changed' | 'removed' | 'unchanged' | 'absent' | { rejected: string };

type Content = Pick<RecordDocument, 'hash' | 'full' | 'item' | 'search'>;

const TOMBSTONE: Content = { hash: null, full: null, item: null, search: null };

/** Builds each record from its facts. Only one whose content differs is written, under a new sequence number. */
export async function rebuild(transaction: Transaction, factSets: Map<string, FactSet>): Promise<Map<string, Outcome>> {
  const { store, session, head, changedAt } = transaction;
  const storedHashes = await loadHashes(transaction, [...factSets.keys()]);
  const outcomes = new Map<string, Outcome>();
  const writes: AnyBulkWriteOperation<RecordDocument>[] = [];

  for (const [key, facts] of factSets) {
    const content = buildContent(key, facts);
    const outcome = 'rejected' in content ? content : compare(storedHashes.get(key) ?? null, content.hash);
    outcomes.set(key, outcome);
    if ('rejected' in content || outcome === 'unchanged' || outcome === 'absent') continue;

    const { feed, id } = splitRecordKey(key);
    if (outcome !== 'changed') head.counts[feed] = (head.counts[feed] ?? 0) + (outcome === 'added' ? 1 : -1);
    const document = { _id: key, feed, id, seq: ++head.seq, changed_at: changedAt, ...content };
    writes.push(
      storedHashes.has(key)
        ? { replaceOne: { filter: { _id: key }, replacement: document } }
        : { insertOne: { document } },
    );
  }

  if (writes.length > 0) await store.records.bulkWrite(writes, { session, ordered: false });
  return outcomes;
}

async function loadHashes({ store, session }: Transaction, keys: string[]): Promise<Map<string, string | null>> {
  const options = { session, projection: { hash: 1 }, batchSize: keys.length + 1 };
  const stored = await store.records.find({ _id: { $in: keys } }, options).toArray();
  return new Map(stored.map((record) => [record._id, record.hash]));
}

function buildContent(key: string, facts: FactSet): Content | { rejected: string } {
  const { feed, id } = splitRecordKey(key);
  try {
    const forms = FEED_MODELS[feed]?.build(id, knownFacts(facts));
    if (!forms) return TOMBSTONE;
    const [full, item, search] = [canonical(forms.full), canonical(forms.item), JSON.stringify(forms.search)];
    if (full.length + item.length + search.length > MAX_RECORD_CHARACTERS)
      return { rejected: 'the record is too large to store' };
    return { hash: hashOf(full, search), full, item, search };
  } catch (error) {
    // One record that cannot be built must not hold back the rest of its batch.
    return { rejected: `the record could not be built: ${messageOf(error)}` };
  }
}

function compare(before: string | null, after: string | null): Outcome {
  if (before === after) return after === null ? 'absent' : 'unchanged';
  if (before === null) return 'added';
  return after === null ? 'removed' : 'changed';
}
