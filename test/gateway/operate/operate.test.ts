import { afterEach, beforeEach, expect, it } from 'vitest';
import { startRole, threatseal } from '../../support/processes.ts';
import { type Catalogue, caller, openCatalogue } from '../../support/service.ts';
import { cveRecord } from '../../support/upstream-records.ts';

let catalogue: Catalogue;

beforeEach(async () => {
  catalogue = await openCatalogue({ THREATSEAL_METRICS_PORT: '0', THREATSEAL_LOG_LEVEL: 'debug' });
  await catalogue.importContent('cvelist', cveRecord('CVE-2024-1000'));
});
afterEach(() => catalogue.stop());

const start = (...args: string[]) => startRole(args, catalogue.env);
const logOf = (role) =>
  role.output.stderr
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const metricsPort = (role) => logOf(role).find((line) => line.metrics_port).metrics_port;

async function read(port: number, path: string) {
  const response = await fetch(`http://127.0.0.1:${port}${path}`);
  return [response.status, await response.text()] as const;
}

it('follows a request into the worker by its id, and logs neither the key nor the query', async () => {
  const [gateway, worker] = await Promise.all([start('gateway'), start('worker')]);
  const { secret } = await catalogue.newKey();
  const api = caller(gateway.port, secret);
  const own = (await api.get('/intel/cves?product=confidential', { 'x-request-id': secret })).headers.get(
    'x-request-id',
  );
  const given = (await api.get('/intel/cves/CVE-2024-1000', { 'x-request-id': 'from-proxy-1' })).headers.get(
    'x-request-id',
  );
  expect(given).toBe('from-proxy-1');
  for (const role of [gateway, worker]) {
    await role.printed(/from-proxy-1.*\n/);
    expect(logOf(role).filter((line) => line.request_id)).toMatchObject([
      { request_id: own, route: 'listCves' },
      { request_id: given, route: 'getCve' },
    ]);
    expect(role.output.stderr).not.toMatch(/tsk_|confidential/);
  }
});

it('counts requests, cache hits and refusals, and gives the ages, on its own port only', async () => {
  const [gateway] = await Promise.all([start('gateway'), start('worker')]);
  await catalogue.snapshot();
  const api = caller(gateway.port, (await catalogue.newKey()).secret);
  for (const key of [api.key, api.key, '']) await api.get('/intel/cves', { 'x-api-key': key });
  const [, metrics] = await read(metricsPort(gateway), '/metrics');
  for (const line of [
    'requests_total{route="listCves",status="200"} 2',
    'request_duration_seconds_count{route="listCves"} 3',
    'cache_lookups_total{result="hit"} 1',
    'refusals_total{code="missing_api_key"} 1',
    'queue_depth 0',
    'queue_wait_seconds_count 1',
    'source_age_seconds{source="cvelist"} ',
    'snapshot_age_seconds ',
  ])
    expect(metrics).toContain(`\nthreatseal_${line}`);
  expect((await read(gateway.port, '/metrics'))[0]).toBe(404);
});

it('is alive without a worker, but ready only with one', async () => {
  const gateway = await start('gateway');
  expect([await read(gateway.port, '/healthz'), await read(gateway.port, '/readyz')]).toEqual([
    [200, '{"status":"alive"}'],
    [503, '{"status":"unready","missing":["query workers"]}'],
  ]);
  const worker = await start('worker');
  for (const port of [gateway.port, metricsPort(worker)])
    await expect.poll(async () => (await read(port, '/readyz'))[0], { timeout: 10_000 }).toBe(200);
  worker.child.kill('SIGKILL');
  await expect.poll(async () => (await read(gateway.port, '/readyz'))[0], { timeout: 10_000 }).toBe(503);
});

it('names every bad setting at the start, without its value', async () => {
  const { status, stderr } = await threatseal(['gateway'], {
    ...catalogue.env,
    REDIS_URL: 'secret@host',
    THREATSEAL_CACHE_MB: '1G',
  });
  expect([status, stderr.match(/The setting \w+/g)]).toEqual([
    2,
    ['The setting REDIS_URL', 'The setting THREATSEAL_CACHE_MB'],
  ]);
  expect(stderr).not.toContain('secret');
});
