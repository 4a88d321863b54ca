import type { AnyBulkWriteOperation } from 'mongodb';
import type { Head } from '../../../shared/server/cluster/head.ts';
import { type Baseline, isNews } from '../events/baseline.ts';
import { type Catalogue, type FactDocument, splitRecordKey } from '../store/collections.ts';
import { readRebuild } from '../store/rebuilds.ts';
import { type Transaction, transact } from '../store/transaction.ts';
import { followEntries } from './entries.ts';
import { type FactRank, type FactSet, loadFacts, outranks } from './fact-documents.ts';
import { isOverlay, writeOverlays } from './overlays.ts';
import { rebuild } from './rebuild.ts';
import { withdrawSamples } from './samples.ts';
import type { Outcome } from './write-records.ts';

/** True when a newer fact is too close to the stored one to be worth a change. */
export type IsDrift = (stored: unknown, incoming: unknown) => boolean;

export interface Applied {
  /** By record key. A record that is missing here was left as it is. */
  outcomes: Map<string, Outcome>;
  /** Null if nothing was written. */
  head: Head | null;
}

/**
 * Stores the facts that are newer than what is known, and rewrites their records, all in one transaction.
 * Without a baseline they make no events.
 */
export async function applyFacts(
  store: Catalogue,
  facts: FactDocument[],
  isDrift?: IsDrift,
  baseline: Baseline | null = null,
): Promise<Applied> {
  // In a source's first load there is little to find, and `writeFacts` compares the ranks again.
  const stored = baseline ? await loadRanks(store, facts) : new Map<string, FactRank>();
  const backlog: FactDocument[] = [];
  const news: FactDocument[] = [];
  for (const fact of newestOfEach(facts)) {
    const rank = stored.get(fact._id);
    if (outranks(fact, rank)) (isNews(fact, rank, baseline) ? news : backlog).push(fact);
  }
  if (backlog.length + news.length === 0) return { outcomes: new Map(), head: null };
  const { result, head } = await transact(store, async (transaction) => {
    const outcomes = backlog.length > 0 ? await writeFacts(transaction, backlog, isDrift) : new Map<string, Outcome>();
    if (news.length > 0) {
      await rebuildIfPending(transaction, news);
      for (const [key, outcome] of await writeFacts({ ...transaction, cause: 'news' }, news, isDrift))
        outcomes.set(key, bothOutcomes(outcomes.get(key), outcome));
    }
    await withdrawSamples(transaction, outcomes);
    return outcomes;
  });
  return { outcomes: result, head };
}

/** A record that waits for a rebuild gets it first, so that what a new merge reads differently is not taken for news. */
async function rebuildIfPending(transaction: Transaction, facts: FactDocument[]): Promise<void> {
  const { pending } = await readRebuild(transaction.store, transaction.session);
  const keys = facts
    .filter((fact) => !isOverlay(fact) && pending.some(({ feed }) => feed === splitRecordKey(fact.record).feed))
    .map(({ record }) => record);
  if (keys.length > 0) await rebuild({ ...transaction, cause: 'rebuild' }, await loadFacts(transaction, keys));
}

function bothOutcomes(first: Outcome | undefined, second: Outcome): Outcome {
  if (!first || first === 'unchanged' || first === 'absent') return second;
  return second === 'unchanged' || second === 'absent' || (first === 'added' && second === 'changed') ? first : second;
}

function newestOfEach(facts: FactDocument[]): FactDocument[] {
  const newest = new Map<string, FactDocument>();
  for (const fact of facts) if (outranks(fact, newest.get(fact._id))) newest.set(fact._id, fact);
  return [...newest.values()];
}

/** A first look, outside the transaction, so that importing what is already there does not wait for the write lock. */
async function loadRanks(store: Catalogue, facts: FactDocument[]): Promise<Map<string, FactRank>> {
  const filter = { _id: { $in: facts.map((fact) => fact._id) } };
  const stored = await store.facts
    .find(filter, { projection: { revision: 1, parser: 1 }, batchSize: facts.length + 1 })
    .toArray();
  return new Map(stored.map((fact) => [fact._id, fact]));
}

export async function writeFacts(
  transaction: Transaction,
  incoming: FactDocument[],
  isDrift?: IsDrift,
): Promise<Map<string, Outcome>> {
  const { facts, edits } = await followEntries(transaction, incoming);
  const areOverlays = facts.every(isOverlay);
  const keys = [...new Set([...facts, ...edits].map(({ record }) => record))];
  const factSets = await loadFacts(transaction, keys, areOverlays ? facts.map((fact) => fact._id) : undefined);
  const formerLinks: string[] = [];
  const edited = new Map<string, FactSet>();
  const writes: Array<{ record: string; operation: AnyBulkWriteOperation<FactDocument> }> = [];

  for (const { record, _id, replacement } of edits) {
    const set = factSets.get(record) as FactSet;
    formerLinks.push(...(set.get(_id)?.links ?? []));
    if (replacement) set.set(_id, replacement);
    else set.delete(_id);
    edited.set(record, set);
    const filter = { _id };
    writes.push({
      record,
      operation: replacement ? { replaceOne: { filter, replacement, upsert: true } } : { deleteOne: { filter } },
    });
  }

  for (const fact of facts) {
    const { _id, record, revision, edition_at, parser = 1 } = fact;
    const set = factSets.get(record) as FactSet;
    const stored = set.get(_id);
    if (!outranks(fact, stored)) continue;
    if (stored && saysTheSame(stored, fact, isDrift)) {
      // The revision still advances, or an edition from in between could replace this one.
      writes.push({
        record,
        operation: { updateOne: { filter: { _id }, update: { $set: { revision, edition_at, parser } } } },
      });
      continue;
    }
    if (stored?.links) formerLinks.push(...stored.links);
    edited.set(record, set.set(_id, fact));
    writes.push({
      record,
      operation: stored ? { replaceOne: { filter: { _id }, replacement: fact } } : { insertOne: { document: fact } },
    });
  }

  const outcomes = await (areOverlays ? writeOverlays(transaction, edited) : rebuild(transaction, edited, formerLinks));
  const accepted = writes
    .filter(({ record }) => typeof outcomes.get(record) !== 'object')
    .map((write) => write.operation);
  if (accepted.length > 0)
    await transaction.store.facts.bulkWrite(accepted, { session: transaction.session, ordered: false });
  return outcomes;
}

function saysTheSame(stored: FactDocument, incoming: FactDocument, isDrift: IsDrift | undefined): boolean {
  if (stored.hash === incoming.hash) return true;
  if ((stored.parser ?? 1) !== (incoming.parser ?? 1)) return false;
  if (!isDrift || stored.data === null || incoming.data === null) return false;
  return isDrift(JSON.parse(stored.data), JSON.parse(incoming.data));
}
