import { Queue } from 'bullmq';
import { pino } from 'pino';
import { expect, it, onTestFinished, vi } from 'vitest';
import { QUERY_QUEUE } from '../../../shared/server/cluster/query-protocol.ts';
import { openRedis, REDIS_PREFIX, RETRY_FOREVER } from '../../../shared/server/stores/redis.ts';
import { takeJobs } from '../../../workers/query/take-jobs.ts';
import { freshServers } from '../../support/servers.ts';

const log = pino({ level: 'silent' });

async function openQueue() {
  const { redisUrl } = await freshServers();
  async function connect() {
    const redis = await openRedis(redisUrl, RETRY_FOREVER, log);
    onTestFinished(() => redis.disconnect());
    return redis;
  }
  const queue = new Queue(QUERY_QUEUE, { connection: await connect(), prefix: REDIS_PREFIX });
  return {
    add: (deadline: number) => queue.add('answer', { deadline }, { removeOnComplete: true }),
    isEmpty: async () => (await queue.getJobCountByTypes('waiting', 'active')) === 0,
    async startTaker(answer: Parameters<typeof takeJobs>[1]) {
      const taker = await takeJobs(await connect(), answer, log);
      onTestFinished(taker.close);
      return taker;
    },
  };
}

it('hands each job to exactly one of several workers, even if answering it fails', async () => {
  const { add, isEmpty, startTaker } = await openQueue();
  const taken: number[] = [];
  for (let count = 0; count < 3; count++)
    await startTaker(async ({ deadline }) => {
      if (taken.push(deadline) % 7 === 0) throw new Error('It failed');
    });
  const numbers = Array.from({ length: 200 }, (_, number) => number);
  for (const number of numbers.slice(0, 100)) await add(number);
  await Promise.all(numbers.slice(100).map(add));
  await expect.poll(isEmpty, { timeout: 10_000 }).toBe(true);
  expect(taken.toSorted((a, b) => a - b)).toEqual(numbers);
});

it('leaves further jobs to other workers while its hands are full, and once it is closed', async () => {
  const { add, startTaker } = await openQueue();
  let finish = () => {};
  const finished = new Promise<void>((resolve) => (finish = resolve));
  const [slow, quick] = [vi.fn(() => finished), vi.fn(async () => {})];
  const slowTaker = await startTaker(slow);
  for (let number = 0; number < 10; number++) await add(number);
  await expect.poll(() => slow.mock.calls.length, { timeout: 10_000 }).toBe(4);
  await startTaker(quick);
  await expect.poll(() => quick.mock.calls.length, { timeout: 10_000 }).toBe(6);
  finish();
  await slowTaker.close();
  for (let number = 0; number < 10; number++) await add(number);
  await expect.poll(() => quick.mock.calls.length, { timeout: 10_000 }).toBe(16);
  expect(slow).toHaveBeenCalledTimes(4);
});
