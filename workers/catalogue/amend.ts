import type { FactSet } from './fact-documents.ts';
import type { RecordTexts } from './feed-model.ts';
import { FEED_MODELS } from './feeds.ts';
import { type FactDocument, splitRecordKey } from './store.ts';
import type { Transaction } from './transaction.ts';
import { loadRecords, type Outcome, writeRecords } from './write-records.ts';

/** The shortcut by which a fact can be put into its stored record, if its feed has one. */
export function amendmentFor({
  record,
  source,
  data,
}: FactDocument): ((stored: RecordTexts) => RecordTexts) | undefined {
  const amendment = FEED_MODELS[splitRecordKey(record).feed].amendments?.[source];
  return amendment && data !== null ? (stored) => amendment(stored, data) : undefined;
}

/** As `rebuild`, for sets that hold only facts with a shortcut. */
export async function amend(transaction: Transaction, factSets: Map<string, FactSet>): Promise<Map<string, Outcome>> {
  const records = await loadRecords(transaction, [...factSets.keys()], ['hash', 'full', 'item', 'search']);
  const revisions = [...factSets].map(([key, facts]) => {
    const stored = records.get(key);
    const { full, item, search } = stored ?? {};
    let texts: RecordTexts | null = full && item && search ? { full, item, search, filing: null } : null;
    for (const fact of facts.values()) texts &&= amendmentFor(fact)?.(texts) ?? texts;
    return { key, stored, texts };
  });
  return writeRecords(transaction, revisions);
}
