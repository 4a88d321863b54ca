import { setTimeout as sleep } from 'node:timers/promises';
import { expect, inject, onTestFinished, test } from 'vitest';
import { type Cluster, openCluster } from '../faults/support/cluster.ts';
import { type Asking, ask, uncached } from '../faults/support/load.ts';
import { type Role, residentMb } from '../faults/support/role.ts';
import { cveIds, cveRecord } from '../support/upstream-records.ts';
import { memoryTable, type Sample } from './soak-memory.ts';

declare module 'vitest' {
  interface ProvidedContext {
    soakMinutes: number;
  }
}

const IDS = cveIds(4000);
const EDITS_PER_IMPORT = 400;
const WORDS = ['overflow', 'injection', 'traversal', 'bypass', 'disclosure', 'forgery', 'escalation'];
const GZIP = { 'accept-encoding': 'gzip' };
const MCP = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };

const pick = <Item>(items: Item[], n: number) => items[n % items.length]!;
const print = (text: string) => process.stdout.write(`${text}\n`);

function revision(index: number, round: number) {
  return cveRecord(pick(IDS, index), {
    vendor: `Vendor ${index % 40}`,
    product: `Product ${index % 200}`,
    score: 1 + ((index + round) % 9),
    description: `A remote ${pick(WORDS, index + round)} in part ${index % 200}, as of revision r${round}.`,
    updated: new Date(Date.UTC(2024, 6, 1, 0, round)).toISOString(),
  });
}

const importEdits = (cluster: Cluster, round: number) =>
  cluster.importCves(Array.from({ length: EDITS_PER_IMPORT }, (_, n) => revision(round * EDITS_PER_IMPORT + n, round)));

function toolCall(id: string) {
  return JSON.stringify({
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params: { name: 'get_cve', arguments: { id } },
  });
}

/** Each kind of caller, with its pause between requests. They count their results in `counts`. */
function mixedLoad(cluster: Cluster, port: number, key: string, counts: Record<string, number>) {
  async function call(kind: string, path: string, rest: Partial<Asking> = {}) {
    const { result, message, data } = await ask(cluster, { port, key, path, ...rest });
    const wasCut = rest.signal?.aborted && ['ABORT_ERR', 'ECONNRESET'].includes(result);
    const name = `${kind}: ${wasCut ? 'aborted' : result}${message ? ` (${message})` : ''}`;
    counts[name] = (counts[name] ?? 0) + 1;
    return data;
  }
  let cursor = '';
  async function follow() {
    cursor = (await call('changes', `/intel/changes?cursor=${cursor}`))?.next_cursor ?? cursor;
  }
  const search = (n: number) => encodeURIComponent(`"remote ${pick(WORDS, n)}" cvss>=${n % 10} NOT part${n}`);
  const abandoned = (n: number) => (n % 20 === 0 ? '/intel/snapshot' : uncached(100));
  return [
    [20, (n) => call('cached', `/intel/cves?limit=5&page=${1 + (n % 3)}`, { headers: GZIP })],
    [40, (n) => call('uncached', n % 2 ? uncached(20) : `/intel/cves/${pick(IDS, n * 7)}`)],
    [100, (n) => call('q', `/intel/cves?q=${search(n)}`, { headers: GZIP })],
    [500, follow],
    [200, (n) => call('mcp', '/mcp', { headers: MCP, body: toolCall(pick(IDS, n)) })],
    [20_000, (n) => call('snapshot', '/intel/snapshot', { headers: n % 2 ? {} : GZIP })],
    [250, (n) => call('impatient', abandoned(n), { signal: AbortSignal.timeout(1 + (n % 13)) })],
  ] satisfies Array<[number, (n: number) => Promise<unknown>]>;
}

async function measure(cluster: Cluster, roles: Record<string, Role>) {
  const [, used] = /used_memory:(\d+)/.exec(await cluster.redis.info('memory'))!;
  const resident = Object.entries({ ...roles, mongod: cluster.servers.mongo }).map(([name, process]) => [
    name,
    residentMb(process),
  ]);
  return { ...Object.fromEntries(resident), 'Redis (used)': Number(used) / 2 ** 20 };
}

test('under a mixed load and constant imports, every answer is signed', async () => {
  const cluster = await openCluster();
  onTestFinished(cluster.close);
  await cluster.importCves(IDS.map((_, index) => revision(index, 0)));
  expect(await cluster.run('snapshot')).toMatchObject({ code: 0 });
  const roles = {
    gateway: await cluster.start('gateway', { THREATSEAL_CACHE_MB: '4' }),
    'query worker 1': await cluster.start('worker query'),
    'query worker 2': await cluster.start('worker query'),
    'snapshot worker': await cluster.start('worker snapshot'),
    'ingest worker': await cluster.start('worker ingest'),
  };
  const counts: Record<string, number> = {};
  const samples: Sample[] = [];
  const callers = mixedLoad(cluster, roles.gateway.port, await cluster.newKey(), counts);
  const startedAt = performance.now();
  const ended = AbortSignal.timeout(inject('soakMinutes') * 60_000);
  let imports = 0;

  async function keepDoing(pauseMs: number, task: (round: number) => Promise<unknown>) {
    for (let round = 1; !ended.aborted; round++) {
      await task(round);
      await sleep(pauseMs, null, { signal: ended }).catch(() => {});
    }
  }
  await Promise.all([
    ...callers.map(([pauseMs, task]) => keepDoing(pauseMs, task)),
    keepDoing(3000, async (round) => {
      await importEdits(cluster, round);
      imports++;
      // The snapshot worker builds only once writes have paused.
      if (round % 8 === 0) await sleep(15_000, null, { signal: ended }).catch(() => {});
    }),
    keepDoing(1000, async () => {
      samples.push({ minute: (performance.now() - startedAt) / 60_000, megabytes: await measure(cluster, roles) });
    }),
  ]);

  const results = Object.entries(counts).sort();
  const badSignatures = results.reduce((sum, [name, count]) => sum + (name.endsWith('bad signature') ? count : 0), 0);
  const builds = roles['snapshot worker'].output().filter((line) => line.includes('A new snapshot')).length;
  print(`\n${memoryTable(samples)}\n`);
  for (const [name, count] of results) print(`${String(count).padStart(8)}  ${name}`);
  print(
    `\n${imports} imports of ${EDITS_PER_IMPORT} edits, ${builds} snapshots built, ${badSignatures} bad signatures`,
  );
  expect(Object.keys(counts).filter((name) => !/: (signed|aborted)$/.test(name))).toEqual([]);
});
