import { on } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { createTermIndex, type IndexedTerm } from '../indexes/products/term-index.ts';

export interface Job {
  dir: string;
  file: string;
  /** Shared between the threads: 1 once the file is whole and verified. */
  isVerified: Int32Array;
}

export interface TermRequest {
  keys: string[];
  isLast: boolean;
}

export interface TermReply {
  terms: IndexedTerm[];
  isLast: boolean;
}

export interface EarlyIndexing {
  /** Lets the thread store its indexes, and waits for it. Call it only once the file is whole and verified. */
  finish(): Promise<void>;
  stop(): Promise<unknown>;
}

const TERMS_PER_MESSAGE = 1000;
/** Little survives from one record to the next, so a larger nursery would cost memory and save no time. */
const resourceLimits = { maxYoungGenerationSizeMb: 12 };

/**
 * Indexes a file of records on a second core while it is being written. Once the file is verified, the calling thread
 * has nothing else to do, and resolves the product names. This only saves time: after any failure, `indexSegments`
 * builds what is missing or names the cause.
 */
export function indexEarly(dir: string, file: string): EarlyIndexing {
  const job: Job = { dir, file, isVerified: new Int32Array(new SharedArrayBuffer(4)) };
  const thread = new Worker(new URL('index-thread.js', import.meta.url), { workerData: job, resourceLimits });
  thread.on('error', () => {});
  const requests = on(thread, 'message', { close: ['exit'] }) as AsyncIterable<[TermRequest]>;

  function sendTerms(all: Iterable<IndexedTerm>): void {
    const reply = (message: TermReply): void => thread.postMessage(message);
    const terms: IndexedTerm[] = [];
    for (const term of all) if (terms.push(term) >= TERMS_PER_MESSAGE) reply({ terms: terms.splice(0), isLast: false });
    reply({ terms, isLast: true });
  }

  async function serveTerms(): Promise<void> {
    const termIndex = createTermIndex();
    for await (const [{ keys, isLast }] of requests) {
      for (const key of keys) termIndex.add(key);
      if (isLast) sendTerms(termIndex.finish());
      // The folder's lock is renewed by a timer.
      await setImmediate();
    }
  }

  return {
    async finish() {
      Atomics.store(job.isVerified, 0, 1);
      await serveTerms().catch(() => thread.terminate());
    },
    stop: () => thread.terminate(),
  };
}
