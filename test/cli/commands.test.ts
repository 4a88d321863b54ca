import getPort from 'get-port';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { announcePlans, planSources } from '../../workers/ingest/schedule/plan.ts';
import { SOURCES } from '../../workers/sources/index.ts';
import { threatseal } from '../support/processes.ts';
import { type Service, startService } from '../support/service.ts';
import { cveRecord, kevFile } from '../support/upstream-records.ts';

let service: Service;

beforeAll(async () => {
  service = await startService();
});
afterAll(() => service.stop());

const run = (...args: string[]) => threatseal(args, service.env);
const json = async (...args: string[]) => JSON.parse((await run(...args, '--json')).stdout);

it('creates, lists and revokes a key', async () => {
  const made = await json(
    'keys',
    'create',
    '--name',
    'ci',
    '--kind',
    'organisation',
    '--classes',
    'feed,Tam kopya',
    '--per-minute',
    '7',
  );
  expect(made).toMatchObject({
    name: 'ci',
    classes: ['Akış', 'Tam kopya'],
    per_minute: 7,
    per_day: 10_000,
    key: expect.stringMatching(/^tsk_[\w-]{43}$/),
  });
  expect((await service.get('/intel/cves', { 'x-api-key': made.key })).status).toBe(200);
  expect((await run('keys', 'revoke', made.id)).status).toBe(0);
  const { keys } = await json('keys', 'list');
  expect(keys.find(({ id }) => id === made.id)).toMatchObject({ used_today: 1, revoked_at: expect.any(String) });
  expect(JSON.stringify(keys)).not.toMatch(new RegExp(`${made.key}|hash`));
});

it('reports a bad record, loads the rest, and shows them in the status', async () => {
  const { status, stdout, stderr } = await run(
    'import',
    'cvelist',
    service.save([cveRecord('CVE-2024-1000'), cveRecord('nonsense')]),
    '--json',
  );
  expect([status, JSON.parse(stdout), stderr]).toMatchObject([
    0,
    { added: 1, changed: 0, unchanged: 0, rejected: 1 },
    expect.stringContaining('nonsense'),
  ]);
  expect(await json('status')).toEqual(await service.data('/intel/status'));
  await announcePlans(service.store, planSources(SOURCES, {}));
  const { stdout: table } = await run('status');
  expect(table).toMatch(/^cves +1$/m);
  expect(table).toMatch(/^sec +waiting +never +Waiting, because/m);
});

it("loads the good files around another source's, and exits with 2", async () => {
  const result = await run(
    'import',
    'kev',
    service.save(cveRecord('CVE-2024-1000')),
    service.save(kevFile(['CVE-2024-2000'])),
  );
  expect(result).toMatchObject({
    status: 2,
    stdout: expect.stringContaining('1 added'),
    stderr: expect.stringContaining("is not CISA's KEV catalogue"),
  });
});

it.each([
  [['import', 'cve', 'x'], /Allowed choices are cvelist, nvd/],
  [['import', 'kev', '/no/such/file'], /\/no\/such\/file/],
  [['keys', 'create', '--classes', 'all'], /The classes are feed/],
  [['keys', 'create', '--per-day', '1e3'], /whole number/],
  [['keys', 'create', '--name', ' '], /must not be blank/],
  [['watch', 'a.csv', '--mirror', 'm', '--state', ''], /--state must not be blank/],
  [['check', 'a.csv', '', '--mirror', 'm'], /<paths> must not be blank/],
  [['keys', 'revoke', 'key_0'], /No key has the id/],
  [['serve'], /unknown command/],
])('exits with 2 for %j', async (args, message) => {
  expect(await run(...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

it('exits with 3 when a server cannot be reached', async () => {
  const result = await threatseal(['keys', 'list'], {
    ...service.env,
    REDIS_URL: `redis://127.0.0.1:${await getPort()}`,
  });
  expect(result).toMatchObject({ status: 3, stderr: expect.stringMatching(/Cannot reach Redis: .*ECONNREFUSED/) });
});

it('reads a .env saved on Windows, and names a bad setting', async () => {
  service.save('\ufeffPORT=eighty\r\nHOST=127.0.0.1\r\n', '.env');
  expect(await threatseal(['status'], {}, service.folder)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('The setting PORT must be a whole number'),
  });
});
