import { messageOf } from '../../shared/errors.ts';
import { type FactSet, knownFacts } from './fact-documents.ts';
import type { RecordTexts } from './feed-model.ts';
import { FEED_MODELS } from './feeds.ts';
import { recordText } from './record-text.ts';
import { splitRecordKey } from './store.ts';
import type { Transaction } from './transaction.ts';
import { loadRecords, type Outcome, type Revision, writeRecords } from './write-records.ts';

/** Well inside MongoDB's 16 MB a document, even at three bytes a character. */
const MAX_RECORD_CHARACTERS = 5_000_000;

/** Builds each record from its facts, and writes those that differ. */
export async function rebuild(transaction: Transaction, factSets: Map<string, FactSet>): Promise<Map<string, Outcome>> {
  const stored = await loadRecords(transaction, [...factSets.keys()], ['hash']);
  const revisions: Revision[] = [];
  const rejections = new Map<string, Outcome>();
  for (const [key, facts] of factSets) {
    try {
      revisions.push({ key, stored: stored.get(key), texts: buildTexts(key, facts) });
    } catch (error) {
      // One record that cannot be built must not hold back the rest of its batch.
      rejections.set(key, { rejected: messageOf(error) });
    }
  }
  return new Map([...(await writeRecords(transaction, revisions)), ...rejections]);
}

function buildTexts(key: string, facts: FactSet): RecordTexts | null {
  const { feed, id } = splitRecordKey(key);
  const forms = FEED_MODELS[feed]?.build(id, knownFacts(facts));
  if (!forms) return null;
  const [full, item, search] = [recordText(forms.full), recordText(forms.item), JSON.stringify(forms.search)];
  if (full.length + item.length + search.length > MAX_RECORD_CHARACTERS)
    throw new Error('the record is too large to store');
  return { full, item, search };
}
