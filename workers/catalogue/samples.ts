import { loadFacts } from './fact-documents.ts';
import { SAMPLE_SOURCE } from './feed-model.ts';
import { rebuild } from './rebuild.ts';
import { splitRecordKey } from './store.ts';
import type { Transaction } from './transaction.ts';
import type { Outcome } from './write-records.ts';

/** Takes the sample out of each feed in which a real record has just arrived, in the same commit. */
export async function withdrawSamples(transaction: Transaction, outcomes: Map<string, Outcome>): Promise<void> {
  const { store, session, head } = transaction;
  if (head.samples.length === 0) return;
  const arrived = [...outcomes].filter(([, outcome]) => outcome === 'added' || outcome === 'changed');
  const feeds = new Set(arrived.map(([key]) => splitRecordKey(key).feed).filter((feed) => head.samples.includes(feed)));
  if (feeds.size === 0) return;

  const samples = await store.facts.find({ source: SAMPLE_SOURCE }, { session }).toArray();
  const withdrawn = samples.filter((fact) => feeds.has(splitRecordKey(fact.record).feed));
  await store.facts.deleteMany({ _id: { $in: withdrawn.map((fact) => fact._id) } }, { session });
  await rebuild(
    transaction,
    await loadFacts(
      transaction,
      withdrawn.map((fact) => fact.record),
    ),
  );
  head.samples = head.samples.filter((feed) => !feeds.has(feed));
}
