// The thread that `index-early.ts` starts. It blocks where it must wait, as an index's builder cannot await.
import { type MessagePort, parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import { type Index, loadIndexes } from '../indexes/index-file.ts';
import type { IndexedTerm, TermIndex } from '../indexes/products/term-index.ts';
import { createProductBuilder, PRODUCT_INDEX } from '../indexes/products/write.ts';
import { INDEXES } from '../indexes/registry.ts';
import type { Job, TermReply, TermRequest } from './index-early.ts';
import { closeFiles, openFiles } from './read-segments.ts';

const SPELLINGS_PER_MESSAGE = 200;
const POLL_MS = 10;

const { dir, file, isVerified } = workerData as Job;
const port = parentPort as MessagePort;
const ask = (request: TermRequest): void => port.postMessage(request);
const sleeper = new Int32Array(new SharedArrayBuffer(4));
const unsent: string[] = [];

const termIndexOnMainThread: TermIndex = {
  add(key) {
    if (unsent.push(key) >= SPELLINGS_PER_MESSAGE) ask({ keys: unsent.splice(0), isLast: false });
  },
  finish() {
    ask({ keys: unsent, isLast: true });
    return receiveTerms();
  },
};

function* receiveTerms(): Generator<IndexedTerm> {
  for (;;) {
    const reply: TermReply | undefined = receiveMessageOnPort(port)?.message;
    if (reply) yield* reply.terms;
    else Atomics.wait(sleeper, 0, 0, POLL_MS);
    if (reply?.isLast) return;
  }
}

const products: Index = {
  ...PRODUCT_INDEX,
  createBuilder: (addBlock) => createProductBuilder(addBlock, termIndexOnMainThread),
};
const indexes = INDEXES.map((index) => (index === PRODUCT_INDEX ? products : index));
const files = openFiles(dir, { records: { file, bytes: 0 } });
const waitForMore = (): boolean => Atomics.wait(isVerified, 0, 0, POLL_MS) === 'timed-out';
for (const _ of loadIndexes({ ...files, waitForMore }, indexes));
closeFiles(files);
