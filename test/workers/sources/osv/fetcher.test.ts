import { expect, test } from 'vitest';
import { readCoveredEcosystems } from '../../../../workers/catalogue/read/coverage.ts';
import { settings } from '../../../../workers/sources/osv/settings.ts';
import { type Asked, faultSuite, setUpSync, type Upstream } from '../../../support/upstream.ts';
import { osvDocument, streamedZip64 } from './documents.ts';

type Document = ReturnType<typeof osvDocument>;

const BUCKET = '/osv-vulnerabilities';
const A = osvDocument('GHSA-aaaa-0001', ['npm/left']);
const B = osvDocument('RHSA-2025:0001', ['Red Hat:enterprise_linux:9::baseos/larkspur']);
const pathsOf = (requests: Asked[]) => requests.map(({ path }) => decodeURIComponent(path.slice(BUCKET.length + 1)));

/** `archived` is what the folder's archive holds, which may be older than its list. */
function publishFolder(upstream: Upstream, folder: string, documents: Document[], archived = documents) {
  const base = `${BUCKET}/${encodeURIComponent(folder)}`;
  const files = archived.map((one): [string, string] => [`${one.id}.json`, JSON.stringify(one)]);
  upstream.serve(`${base}/all.zip`, Buffer.concat([...streamedZip64(files)]));
  const lines = documents.map(({ modified, id }) => `${modified},${id}\n`);
  upstream.serve(`${base}/modified_id.csv`, lines.sort().reverse().join(''));
  for (const document of documents) upstream.serve(`${base}/${document.id}.json`, document);
}

function publish(upstream: Upstream) {
  upstream.serve(`${BUCKET}/ecosystems.txt`, 'Red Hat\nUbuntu\nnpm\n');
  publishFolder(upstream, 'npm', [A]);
  publishFolder(upstream, 'Red Hat', [B]);
  publishFolder(upstream, 'Ubuntu', [osvDocument('USN-1-1', ['Ubuntu:24.04:LTS/larkspur'])]);
}

test('each archive is loaded once, and then only new, late and withdrawn advisories are fetched', async () => {
  const { upstream, catalogue, sync } = await setUpSync('osv');
  publish(upstream);
  const first = await sync();
  expect(first).toMatchObject({ error: null, added: 2 });
  expect(pathsOf(first.requests).filter((path) => /zip|json/.test(path))).toEqual(['npm/all.zip', 'Red Hat/all.zip']);

  const late = osvDocument('GHSA-aaaa-0002', ['npm/late'], { modified: '2025-01-09T23:30:00.5Z' });
  const fresh = osvDocument('GHSA-aaaa-0003', ['npm/fresh'], { modified: '2025-02-01T00:00:00.123456789Z' });
  const withdrawn = '2025-02-02T00:00:00Z';
  publishFolder(upstream, 'npm', [A, late, fresh]);
  publishFolder(upstream, '[EMPTY]', [osvDocument(B.id, [], { modified: withdrawn, withdrawn })]);
  const second = await sync();
  expect(second).toMatchObject({ error: null, added: 2, changed: 1 });
  expect(pathsOf(second.requests).filter((path) => /zip|json/.test(path))).toEqual([
    `npm/${late.id}.json`,
    `npm/${fresh.id}.json`,
    `[EMPTY]/${B.id}.json`,
  ]);
  expect((await catalogue.records())[`package-advisories/${B.id}`].withdrawn_at).toBe('2025-02-02T00:00:00.000Z');
  expect(pathsOf((await sync()).requests).filter((path) => /zip|json/.test(path))).toEqual([]);

  const withUbuntu = await sync({ env: { THREATSEAL_OSV_ECOSYSTEMS: 'default, ubuntu' } });
  expect(withUbuntu).toMatchObject({ error: null, added: 1, changed: 0 });
});

test('what an archive is too old to hold is fetched singly, and again if that fails', async () => {
  const { upstream, sync } = await setUpSync('osv', { env: { THREATSEAL_OSV_ECOSYSTEMS: 'npm' } });
  const [failing, later] = ['02', '03'].map((month) =>
    osvDocument(`GHSA-bbbb-${month}`, ['npm/left'], { modified: `2025-${month}-01T00:00:00Z` }),
  );
  publishFolder(upstream, 'npm', [A, failing!, later!], [A]);
  upstream.intercept(({ path }) => (path.includes(failing!.id) ? { status: 404 } : undefined));
  expect(await sync()).toMatchObject({ error: null, warnings: [expect.stringContaining(failing!.id)], added: 2 });
  upstream.intercept();
  expect(await sync()).toMatchObject({ error: null, added: 1 });
});

test('an ecosystem is covered once its own archive has loaded to its end, whatever becomes of the others', async () => {
  const { upstream, catalogue, sync } = await setUpSync('osv');
  publish(upstream);
  const zip = Buffer.concat([...streamedZip64(['a', 'b'].map((name) => [`GHSA-${name}.json`, JSON.stringify(A)]))]);
  // Spoil the second file's header: the first loads, and then the archive fails.
  zip[zip.indexOf('PK\x03\x04', 1)] = 0;
  upstream.serve(`${BUCKET}/npm/all.zip`, zip);
  expect(await sync()).toMatchObject({ error: expect.stringContaining('npm'), added: 2 });
  expect(await readCoveredEcosystems(catalogue.store)).toEqual(['Red Hat']);
  publish(upstream);
  await sync();
  expect(await readCoveredEcosystems(catalogue.store)).toEqual(['Red Hat', 'npm']);
});

test('the setting names the ecosystems that it knows when it is given another', () => {
  expect(() => settings.ecosystems.read('npm,Debain')).toThrow(/THREATSEAL_OSV_ECOSYSTEMS.*Debian/);
});

faultSuite('osv', publish);
