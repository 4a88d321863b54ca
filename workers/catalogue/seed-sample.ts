import { writeFacts } from './apply-facts.ts';
import { sampleCves } from './cves/sample.ts';
import type { Fact } from './fact.ts';
import { toFactDocument } from './fact-documents.ts';
import { SAMPLE_SOURCE } from './feed-model.ts';
import { readHead } from './history.ts';
import type { Store } from './store.ts';
import { transact } from './transaction.ts';

/** Fills a catalogue that has never held a record, so that a first request has something to find. */
export async function seedSample(store: Store): Promise<void> {
  if ((await readHead(store)).seq > 0) return;
  const facts = sampleCves().map(
    (cve): Fact => ({ feed: 'cves', id: cve.id, revisedAt: null, editionAt: null, data: cve }),
  );
  await transact(store, async (transaction) => {
    if (transaction.head.seq > 0) return;
    await writeFacts(
      transaction,
      facts.map((fact) => toFactDocument(SAMPLE_SOURCE, fact, transaction.changedAt)),
    );
    transaction.head.samples = [...new Set(facts.map((fact) => fact.feed))];
  });
}
