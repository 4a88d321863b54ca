import type { Head } from '../../shared/server/cluster/head.ts';
import { throughElection } from '../../shared/server/stores/mongo.ts';
import { type Baseline, readBaseline } from '../catalogue/events/baseline.ts';
import { type Catalogue, type FactDocument, splitRecordKey } from '../catalogue/store/collections.ts';
import { findWithdrawals } from '../catalogue/write/editions.ts';
import { toFactDocument } from '../catalogue/write/fact-documents.ts';
import { failuresIn } from '../catalogue/write/write-records.ts';
import type { InputFile, Parsed, Source } from './source.ts';
import { type Counts, createTally } from './tally.ts';
import { type WriteBatch, writeHere } from './writer.ts';

/** A batch is one transaction: small enough that other writers never wait long, large enough to be cheap. */
const BATCH_FACTS = 1000;
const BATCH_CHARACTERS = 1_500_000;
/** Batches differ in what they cost to parse and to write, so a short queue keeps both sides busy. */
const MAX_UNWRITTEN_BATCHES = 2;
/** A load counts as long from this batch on, and a bulk source's first load as soon as it fills one. */
const LONG_FROM_BATCH = 4;
/** A larger fact is refused before it is merged, which would take many times its size in memory. */
const MAX_FACT_CHARACTERS = 8_000_000;

export interface LoadEvents {
  /** After each batch. `head` is null if it changed nothing. */
  onBatch(counts: Counts, head: Head | null): Promise<void>;
  onRejected(where: string, reason: string): void;
  onWarning(message: string): void;
}

/** Where parsed facts came from: a file, a download or a page of an API. */
export type Origin = Pick<InputFile, 'name' | 'modifiedAt'>;

export interface Loader {
  counts: Counts;
  /** If `entries` throws, as for a truncated file, the facts before the fault are kept. */
  load(origin: Origin, entries: AsyncIterable<Parsed> | Iterable<Parsed>): Promise<void>;
  /** Resolves once everything loaded so far is committed. */
  flush(): Promise<void>;
}

/** Streams one source's facts into the catalogue, parsing the next batch while the last is being written. */
export function createLoader(
  store: Catalogue,
  source: Source,
  events: LoadEvents,
  writeBatch: WriteBatch = writeHere(store),
): Loader {
  const tally = createTally();
  let batch: FactDocument[] = [];
  let characters = 0;
  let batches = 0;
  let baseline: Baseline | null = null;
  let isLong = false;
  const writing: Promise<void>[] = [];

  async function load(origin: Origin, entries: AsyncIterable<Parsed> | Iterable<Parsed>): Promise<void> {
    const modifiedAt = new Date(origin.modifiedAt).toISOString();
    let isComplete = true;
    for await (const parsed of entries) {
      if ('fact' in parsed) {
        const fact = toFactDocument(source.name, parsed.fact, modifiedAt);
        fact.parser = source.version;
        const size = fact.data?.length ?? 0;
        if (size > MAX_FACT_CHARACTERS) {
          isComplete = false;
          reject(parsed.fact.id, 'the record is too large to store');
          continue;
        }
        characters += size;
        if (batch.push(fact) >= BATCH_FACTS || characters >= BATCH_CHARACTERS) await startWrite(true);
      } else if ('rejected' in parsed) {
        // Withdraw nothing: the rejected entry would look missing from this edition.
        isComplete = false;
        reject(`${origin.name}: ${parsed.rejected.where}`, parsed.rejected.reason);
      } else if (isComplete) {
        await withdrawMissing(parsed.complete.editionAt);
      }
    }
  }

  async function startWrite(isFull: boolean): Promise<void> {
    const facts = batch;
    batch = [];
    characters = 0;
    // Each write follows the one before, and fails if that did. The failure surfaces when one of them is awaited.
    const written = Promise.resolve(writing.at(-1)).then(() => (facts.length > 0 ? write(facts, isFull) : undefined));
    written.catch(() => {});
    if (writing.push(written) > MAX_UNWRITTEN_BATCHES) await writing.shift();
  }

  async function flush(): Promise<void> {
    await startWrite(false);
    await writing.at(-1);
  }

  async function write(facts: FactDocument[], isFull: boolean): Promise<void> {
    if (++batches === 1) baseline = await throughElection(() => readBaseline(store, source.name, source.version));
    isLong ||= batches >= LONG_FROM_BATCH || (isFull && !baseline && source.fetcher.bulk === true);
    const { outcomes, head } = await throughElection(() => writeBatch(source, facts, isLong, baseline));
    const records = new Set(facts.map((fact) => fact.record));
    const dropped = new Set(
      facts.flatMap(({ record, entry }) => (entry && splitRecordKey(record).id === entry ? record : [])),
    );
    for (const record of records) {
      const outcome = outcomes.get(record) ?? 'unchanged';
      if (typeof outcome === 'object') reject(splitRecordKey(record).id, outcome.rejected);
      else tally.note(record, dropped.has(record) ? 'dropped' : outcome);
    }
    // A record is also removed when its facts move to another, and then no fact of the batch names it.
    const feeds = new Set([...records].map((record) => splitRecordKey(record).feed));
    for (const [key, outcome] of outcomes) {
      if (outcome === 'removed' && feeds.has(splitRecordKey(key).feed)) tally.note(key, outcome);
    }
    for (const [key, reason] of failuresIn(outcomes)) {
      if (!records.has(key)) events.onWarning(`${key} depends on these records, but stays as it was: ${reason}`);
    }
    await events.onBatch(tally.counts, head);
  }

  async function withdrawMissing(editionAt: string): Promise<void> {
    await flush();
    const { facts, doubted } = await throughElection(() => findWithdrawals(store, source.name, editionAt));
    if (doubted > 0) {
      events.onWarning(
        `The newest edition of ${source.name} lacks ${doubted} known entries. It looks like an excerpt, so they are kept.`,
      );
    }
    batch = facts;
    await flush();
    if (baseline && editionAt > baseline.completeEditionAt) baseline = { ...baseline, completeEditionAt: editionAt };
  }

  function reject(where: string, reason: string): void {
    tally.counts.rejected++;
    events.onRejected(where, reason);
  }

  return { counts: tally.counts, load, flush };
}
