import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { Context } from '../../shared/server/context.ts';
import { type Applied, applyFacts } from '../catalogue/apply-facts.ts';
import type { FactDocument, Store } from '../catalogue/store.ts';
import type { Source } from './source.ts';
import type { WriteReply, WriteRequest } from './writer-thread.ts';

/** A thread takes most of a second to start and about 100 MB to run, so only a long load gets one. */
const THREAD_FROM_BATCH = 4;
const THREAD_IDLE_MS = 10_000;

/** Applies one batch of a load. `number` counts that load's batches from 1. */
export type WriteBatch = (source: Source, facts: FactDocument[], number: number) => Promise<Applied>;

interface Thread {
  isReady: boolean;
  /** Null if the batch failed there, or the thread ended. */
  write(request: Omit<WriteRequest, 'id'>): Promise<Applied | null>;
  stop(): Promise<unknown>;
}

export function writeHere(store: Store): WriteBatch {
  return (source, facts) => applyFacts(store, facts, source.isDrift);
}

/** Merging a batch costs as much as parsing it, so a long load merges and writes on a second core. */
export function writeInThread(store: Store, context: Context): WriteBatch {
  const here = writeHere(store);
  let thread: Thread | null = null;
  let mayStart = availableParallelism() > 1;
  context.resources.keep(null, () => thread?.stop());

  function onEnd(err?: Error): void {
    thread = null;
    if (!err) return;
    mayStart = false;
    context.log.warn({ err }, 'The writing thread failed, so loads go on without it');
  }

  return async (source, facts, number) => {
    if (number < THREAD_FROM_BATCH) return here(source, facts, number);
    if (mayStart) thread ??= startThread(context.servers.mongodbUri, onEnd);
    const applied = thread?.isReady ? await thread.write({ source: source.name, facts }) : null;
    // Applying a batch twice changes nothing, and a fault that lasts is then thrown here, with its own class.
    return applied ?? here(source, facts, number);
  };
}

function startThread(mongodbUri: string, onEnd: (fault?: Error) => void): Thread {
  const worker = new Worker(new URL('writer-thread.js', import.meta.url), { workerData: mongodbUri });
  const waiting = new Map<number, (applied: Applied | null) => void>();
  const idling = setTimeout(() => (waiting.size > 0 ? idling.refresh() : thread.stop()), THREAD_IDLE_MS);
  let nextId = 0;
  let fault: Error | undefined;
  const thread: Thread = {
    isReady: false,
    write(request) {
      idling.refresh();
      worker.postMessage({ ...request, id: nextId } satisfies WriteRequest);
      return new Promise((resolve) => waiting.set(nextId++, resolve));
    },
    stop: () => worker.terminate(),
  };

  worker.on('message', (reply: WriteReply) => {
    thread.isReady = true;
    if (reply === 'ready') return;
    waiting.get(reply.id)?.(reply.applied);
    waiting.delete(reply.id);
  });
  worker.on('error', (error) => (fault = error));
  worker.on('exit', () => {
    clearTimeout(idling);
    onEnd(fault);
    for (const resolve of waiting.values()) resolve(null);
  });
  return thread;
}
