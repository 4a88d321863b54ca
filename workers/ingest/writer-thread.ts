import { parentPort, workerData } from 'node:worker_threads';
import { openDatabase } from '../../shared/server/mongo.ts';
import { type Applied, applyFacts } from '../catalogue/apply-facts.ts';
import { type FactDocument, openStore } from '../catalogue/store.ts';
import { SOURCES } from './sources/index.ts';

export interface WriteRequest {
  id: number;
  source: string;
  facts: FactDocument[];
}

export type WriteReply = 'ready' | { id: number; applied: Applied | null };

const store = await openStore(await openDatabase(workerData));
const reply = (message: WriteReply): void => parentPort?.postMessage(message);

parentPort?.on('message', async ({ id, source, facts }: WriteRequest) => {
  const isDrift = SOURCES.find(({ name }) => name === source)?.isDrift;
  reply({ id, applied: await applyFacts(store, facts, isDrift).catch(() => null) });
});
reply('ready');
