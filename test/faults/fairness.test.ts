import { createHash } from 'node:crypto';
import { connect, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { cveIds, cveRecord } from '../support/upstream-records.ts';
import { type Cluster, openCluster, QUOTA } from './support/cluster.ts';
import { expectBoundedGrowth, recordFigure } from './support/figures.ts';
import { ask, type Outcome, PATIENTLY, resultsOf, slowest, startLoad, tally, uncached } from './support/load.ts';
import { growthDuring, type Role } from './support/role.ts';

let cluster: Cluster;
let gateway: Role;
let workers: Role[];

/** Text in which a phrase is slow to find, and links that make a page of changes reach its 4 MB. */
function heavyRecord(id: string) {
  const record = cveRecord(id);
  const descriptions = [{ lang: 'en', value: `${'of the '.repeat(500)}sun and stars` }];
  const noise = (n: number) => createHash('shake128', { outputLength: 750 }).update(`${id} ${n}`).digest('base64url');
  const references = Array.from({ length: 4 }, (_, n) => ({ url: `https://acme.example/${noise(n)}` }));
  return { ...record, containers: { cna: { ...record.containers.cna, descriptions, references } } };
}

beforeAll(async () => {
  cluster = await openCluster();
  await cluster.importCves(cveIds(600).map(heavyRecord));
  const startWorker = () => cluster.start('worker query', { THREATSEAL_LOG_LEVEL: 'debug' });
  [gateway, ...workers] = await Promise.all([cluster.start('gateway'), startWorker(), startWorker()]);
});
afterAll(() => cluster.close());

const get = (key: string, path: string, id = 'other') =>
  ask(cluster, {
    port: gateway.port,
    key,
    path,
    headers: { 'x-request-id': id },
    signal: AbortSignal.timeout(200_000),
  });
const timesRun = (id: string) =>
  workers.flatMap((worker) => worker.output()).filter((line) => line.includes(`"request_id":"${id}"`)).length;
/** On a machine so busy that a worker is silent for seconds, a few are rightly taken for lost. */
const expectRunOnce = (id: string, count: number) =>
  expect(timesRun(id)).toSatisfy((runs: number) => runs >= count && runs < 1.5 * count);
const endOf = ({ startedAt, ms }: Outcome) => startedAt + ms;
/** `s*` must stand for several words: with one, the phrase is exact and fits the budget. */
const costlySearch = (n: number) => `/intel/cves?limit=${n + 1}&q=${encodeURIComponent('"the s"* '.repeat(30))}`;
const largePage = (n: number) => `/intel/changes?limit=${1000 - n}`;

async function besideBystander(scenario: string, work: () => Promise<unknown>) {
  const key = await cluster.newKey();
  const load = startLoad(10, () => get(key, uncached()));
  await load.sees(5);
  await work();
  const outcomes = await load.stop();
  expect(resultsOf(outcomes)).toEqual(['signed']);
  recordFigure(`${scenario}, a bystander's slowest answer`, slowest(outcomes), 1000, 'ms');
}

/** Sends a burst. Once its first is answered, another key asks for the same kind of work, and must not come last. */
async function burstWithLatecomer(count: number, path: (n: number) => string, id: string) {
  const [key, lateKey] = await Promise.all([cluster.newKey(), cluster.newKey()]);
  const burst = Array.from({ length: count }, (_, n) => get(key, path(n), id));
  await Promise.race(burst);
  const latecomer = await get(lateKey, path(count));
  const outcomes = await Promise.all(burst);
  expect(outcomes.filter((outcome) => endOf(outcome) > endOf(latecomer)).length).toBeGreaterThan(count / 4);
  return { key, outcomes: [...outcomes, latecomer] };
}

test('searches over the work budget are refused, charged and run once, and keys take turns', async () => {
  await besideBystander('20 costly searches', async () => {
    const { key, outcomes } = await burstWithLatecomer(20, costlySearch, 'costly');
    expect(tally(outcomes)).toEqual({ '400 query_too_expensive': 21 });
    expectRunOnce('costly', 20);
    expect((await get(key, uncached())).headers?.['x-quota-remaining']).toBe(String(QUOTA - 21));
  });
});

test('60 large pages asked at once are each answered and run once, in bounded memory', async () => {
  await besideBystander('60 large pages', async () => {
    const growth = await growthDuring(workers[0]!, async () => {
      const { outcomes } = await burstWithLatecomer(60, largePage, 'page');
      expect(tally(outcomes)).toEqual({ signed: 61 });
    });
    expectRunOnce('page', 60);
    recordFigure('60 large pages, growth of a worker', growth, 250, 'MB');
    expect(growth).toBeLessThan(400);
  });
}, 240_000);

test('a key that reads 247 large pages slowly costs the gateway little memory, and blocks nobody', async () => {
  const [key, otherKey] = await Promise.all([cluster.newKey(), cluster.newKey()]);
  const fresh = await cluster.start('gateway');
  const sockets: Socket[] = [];
  const sipping = setInterval(() => sockets.map((socket) => socket.read(4096)), 250);
  onTestFinished(() => {
    clearInterval(sipping);
    for (const socket of sockets) socket.destroy();
  });
  const getFresh = (withKey: string, path: string) => ask(cluster, { port: fresh.port, key: withKey, path });
  await getFresh(key, uncached());

  const growth = await growthDuring(fresh, async () => {
    for (let n = 0; n < 247; n++) {
      const socket = connect(fresh.port, '127.0.0.1').on('error', () => {});
      socket.write(`GET /api/v1${largePage(n)} HTTP/1.1\r\nHost: x\r\nx-api-key: ${key}\r\nx-request-id: slow\r\n\r\n`);
      sockets.push(socket);
    }
    // Until the workers are asked for no more or, where the sockets' buffers take whole pages, for 60.
    for (let before = 0; before === 0 || (timesRun('slow') > before && before < 60); await sleep(3000))
      before = timesRun('slow');
    expect((await getFresh(otherKey, largePage(246))).result).toBe('signed');
    expect((await getFresh(key, uncached())).result).toBe('signed');
  });
  expectBoundedGrowth('247 slow readers', growth);

  for (const socket of sockets) socket.destroy();
  await expect.poll(async () => (await getFresh(key, largePage(300))).result, PATIENTLY).toBe('signed');
  // The pages that were still held when their clients left were never made.
  expect(timesRun('slow')).toBeLessThan(247);
}, 180_000);
