import { once } from 'node:events';
import { existsSync, utimesSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { contentsOf, litterIn } from '../client/mirror/contents.ts';
import { startThreatseal, threatseal } from '../support/processes.ts';
import { type Service, startService } from '../support/service.ts';
import { cveIds, cveRecord } from '../support/upstream-records.ts';

let service: Service;
let env: Record<string, string>;

const add = (ids: string[]) =>
  service.importContent(
    'cvelist',
    ids.map((id) => cveRecord(id)),
  );

/** A proxy that sends half of one route's answer, and then nothing. */
async function stallingAt(route: string) {
  const server = createServer(async (request, response) => {
    const answer = await fetch(new URL(request.url!, service.url), { headers: { 'x-api-key': service.key } });
    const text = await answer.text();
    if (request.url!.includes(route)) response.write(text.slice(0, text.length / 2), () => server.emit('stalled'));
    else response.end(text);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/api/v1`, stalled: once(server, 'stalled') };
}

async function killAt(route: string, dir: string) {
  const { url, stalled } = await stallingAt(route);
  const run = startThreatseal(['mirror', dir, '--url', url], env);
  await stalled;
  run.child.kill('SIGKILL');
  await run.ended;
  expect(litterIn(dir)).toContain('mirror.lock');
  // Spares the test the seconds after which a dead holder's lock is taken over.
  utimesSync(join(dir, 'mirror.lock'), 0, 0);
}

beforeAll(async () => {
  service = await startService();
  env = { THREATSEAL_URL: service.url, THREATSEAL_API_KEY: service.key };
  await add(cveIds(30));
  await service.snapshot();
});
afterAll(() => service.stop());

test('a mirror killed in the snapshot and then in the changes holds a whole state, and the next run tidies up', async () => {
  const dir = join(service.folder, 'killed');
  const atSnapshot = await service.records();
  await add(cveIds(3, 2000));

  await killAt('/snapshot', dir);
  expect(() => contentsOf(dir)).toThrow(/no mirror/);
  await killAt('/changes', dir);
  expect(contentsOf(dir)).toEqual(atSnapshot);

  const { status, stdout } = await threatseal(['mirror', dir, '--json'], env);
  expect([status, JSON.parse(stdout)]).toMatchObject([0, { took_snapshot: false, upserted: 3, counts: { cves: 33 } }]);
  expect([contentsOf(dir), litterIn(dir)]).toEqual([await service.records(), []]);
});

test('without an API key it says so, and makes no folder', async () => {
  const dir = join(service.folder, 'keyless');
  const { status, stderr } = await threatseal(['mirror', dir], { THREATSEAL_URL: service.url });
  expect([status, stderr, existsSync(dir)]).toEqual([2, expect.stringContaining('THREATSEAL_API_KEY'), false]);
});

test('a file in place of the folder is bad input', async () => {
  const { status, stderr } = await threatseal(['mirror', service.save('text')], env);
  expect([status, stderr]).toEqual([2, expect.stringContaining('not a folder')]);
});
