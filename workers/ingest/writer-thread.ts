import { workerData } from 'node:worker_threads';
import { openDatabase } from '../../shared/server/mongo.ts';
import { applyFacts } from '../catalogue/apply-facts.ts';
import { type FactDocument, openStore } from '../catalogue/store.ts';
import { answerCalls } from '../thread.ts';
import { SOURCES } from './sources/index.ts';

export interface Batch {
  source: string;
  facts: FactDocument[];
}

const store = await openStore(await openDatabase(workerData));

answerCalls(({ source, facts }: Batch) =>
  applyFacts(store, facts, SOURCES.find(({ name }) => name === source)?.isDrift),
);
