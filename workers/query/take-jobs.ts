import { setImmediate as nextIteration, setTimeout as sleep } from 'node:timers/promises';
import { Job, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { QUERY_QUEUE, type QueryJob } from '../../shared/server/cluster/query-protocol.ts';
import type { Log } from '../../shared/server/process/log.ts';
import { queuePrefix } from '../../shared/server/stores/redis.ts';

/** Enough to overlap reads from MongoDB with signing; few enough that a killed worker loses few queries. */
const JOBS_IN_HAND = 4;
const WAIT_SECONDS = 1;
const RETRY_MS = 250;
/** BullMQ's name for the marker that wakes one waiting worker. */
const WAKE_MARKER = '0';

export interface JobTaker {
  /** While this is set, no further job is taken. */
  isPaused: boolean;
  close(): Promise<void>;
}

/**
 * Takes BullMQ jobs by hand, on a connection of its own. BullMQ's loop spends four round trips on a lone job, and this
 * one spends two. A job is reported as done while it may still be in hand: gateways send lost queries again themselves.
 */
export async function takeJobs(redis: Redis, answer: (job: QueryJob) => Promise<void>, log: Log): Promise<JobTaker> {
  const options = { connection: redis, prefix: queuePrefix(redis), maxStalledCount: 0 };
  const worker = new Worker<QueryJob>(QUERY_QUEUE, null, options);
  const report = (err: unknown): void => log.debug({ err }, 'The queue is failing');
  worker.on('error', report);
  await worker.waitUntilReady();
  await worker.startStalledCheckTimer();
  const markers = worker.toKey('marker');
  const token = worker.id;
  const inHand = new Set<Promise<void>>();
  const taker: JobTaker = { isPaused: false, close };
  let [isStopping, isWaiting] = [false, false];

  /** Redis runs the second command as soon as the first is woken, so the job comes with the wake-up. */
  async function waitForJob(): Promise<Job<QueryJob> | undefined> {
    inOneWrite(redis);
    const woken = redis.bzpopmin(markers, WAIT_SECONDS).catch(report);
    const job = await worker.getNextJob(token, { block: false });
    await woken;
    return job;
  }

  async function completeAndTakeNext(job: Job<QueryJob>): Promise<Job<QueryJob> | undefined> {
    const wantsNext = !isStopping && !taker.isPaused;
    inOneWrite(redis);
    // Taking a job leaves a marker, which would wake this worker for nothing. Taking the next one puts it back.
    if (wantsNext) redis.zrem(markers, WAKE_MARKER).catch(report);
    const [stored, id] = (await job.moveToCompleted(null, token, wantsNext)) || [];
    return stored ? Job.fromJSON(worker, stored, id) : undefined;
  }

  async function work(): Promise<void> {
    isWaiting = true;
    let job = await waitForJob().finally(() => (isWaiting = false));
    for (; job; job = await completeAndTakeNext(job)) {
      const answering: Promise<void> = answer(job.data)
        .catch(report)
        .finally(() => inHand.delete(answering));
      inHand.add(answering);
      // Answers that need no read go out before the queue's bookkeeping.
      await nextIteration();
      while (inHand.size >= JOBS_IN_HAND) await Promise.race(inHand);
    }
  }

  async function keepWorking(): Promise<void> {
    while (!isStopping) {
      if (taker.isPaused) await sleep(RETRY_MS);
      else await work().catch((error) => (isStopping ? undefined : sleep(RETRY_MS, report(error))));
    }
  }

  async function close(): Promise<void> {
    isStopping = true;
    const isConnected = redis.status === 'ready';
    if (isWaiting) redis.disconnect();
    if (isConnected) await working;
    await worker.close(true);
  }

  const working = keepWorking();
  return taker;
}

/** Holds back the commands of this tick, as each write wakes Redis. A cluster has no one socket, and sends them at once. */
function inOneWrite({ stream }: Partial<Redis>): void {
  stream?.cork();
  process.nextTick(() => stream?.uncork());
}
