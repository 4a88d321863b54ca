import { randomUUID } from 'node:crypto';
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createClient } from '../../../../client/index.ts';
import { openMirror, updateMirror } from '../../../../client/mirror/index.ts';
import { readHead } from '../../../../workers/catalogue/store/history.ts';
import { runRebuild } from '../../../../workers/upgrade/run-rebuild.ts';
import { scheduleRebuild } from '../../../../workers/upgrade/upgrade.ts';
import { contentsOf, litterIn, stateOf } from '../../../client/mirror/contents.ts';
import { type Service, startService } from '../../../support/service.ts';
import { cveRecord, leakPost } from '../../../support/upstream-records.ts';
import { osvDocument, streamedZip64 } from '../../sources/osv/documents.ts';

const FEED = 'package-advisories';
const LIST = `/intel/${FEED}`;
const [GHSA, PYSEC, OLD_FORM] = ['GHSA-2222-3333-4444', 'PYSEC-2025-9001', 'CVE-2025-990002'];
const ALSA = 'ALSA-2025:9001';
const CVE = 'CVE-2025-990001';
let service: Service;
let revisions = 0;

const revise = (id: string, packages: string[], more = {}) =>
  service.importContent('osv', osvDocument(id, packages, { modified: new Date(2e12 + ++revisions * 1000), ...more }));

beforeAll(async () => {
  service = await startService();
  await service.importPaths('osv', fileURLToPath(new URL('../../../fixtures/osv', import.meta.url)));
  await service.importContent('cvelist', cveRecord(CVE));
  await service.importContent('ransomlook', [leakPost('examplelock', 'Larkspur Metal')]);
  await revise(PYSEC, ['PyPI/larkspur-render'], { aliases: [CVE, GHSA], published: '2025-06-01T00:00:00Z' });
  await service.snapshot();
});
afterAll(() => service.stop());

describe('the routes', () => {
  test.each([
    ['ecosystem=pypi', [PYSEC, GHSA]],
    ['ecosystem=PyPI&since=2025-05-01', [PYSEC]],
    ['ecosystem=debian', [OLD_FORM]],
    ['ecosystem=Debian:11', []],
    ['name=LARKSPUR.render', [PYSEC, GHSA]],
    ['ecosystem=npm&name=larkspur-render', []],
    ['ecosystem=npm&name=@larkspur/render', [GHSA]],
    [`cve=${CVE}`, [PYSEC, GHSA, ALSA]],
    ['cve=CVE-2025-990009&ecosystem=npm,debian', []],
  ])('list %s', async (query, ids) => {
    expect(await service.ids(`${LIST}?${query}`)).toEqual(ids);
  });

  test('refuse an unknown ecosystem, and find an id in any letter case', async () => {
    expect((await service.get(`${LIST}?ecosystem=pip`)).status).toBe(400);
    const { id, affected } = await service.data(`${LIST}/${GHSA.toLowerCase()}`);
    expect([id, affected[0].versionRange]).toEqual([GHSA, '<1.4.2 || >=2.0 <=2.1']);
  });

  test('count an ecosystem as covered only by an advisory of its own', async () => {
    const { ecosystems } = await service.data('/intel/status');
    expect(ecosystems).toContain('PyPI');
    expect(ecosystems).not.toContain('Debian');
  });

  test.each([
    ['ecosystem=suse', /not loaded the advisories of SUSE/],
    ['ecosystem=debian:12&name=other', /not loaded the advisories of Debian/],
    ['ecosystem=AlmaLinux:nine', /No advisory names the release "almalinux:nine"/],
    ['ecosystem=pypi&name=other', /^$/],
    ['name=other', /^$/],
  ])('say whether an empty list for %s can be trusted', async (query, hint) => {
    const { total, hints = [] } = await service.data(`${LIST}?${query}`);
    expect([total, hints.join()]).toEqual([0, expect.stringMatching(hint)]);
  });

  test('keep a withdrawn advisory readable, but out of the lists and of its CVE', async () => {
    const linked = async () => (await service.data(`/intel/cves/${CVE}`)).package_advisories;
    expect(await linked()).toEqual([ALSA, GHSA, PYSEC]);
    await revise(PYSEC, ['PyPI/larkspur-render'], { aliases: [CVE], withdrawn: '2025-07-01T00:00:00Z' });
    expect(await linked()).toEqual([ALSA, GHSA]);
    expect(await service.ids(`${LIST}?ecosystem=pypi`)).toEqual([GHSA]);
    expect((await service.data(`${LIST}/${PYSEC}`)).withdrawn_at).toBe('2025-07-01T00:00:00.000Z');
  });

  test("leave a CVE's record as a full merge would make it", async () => {
    const { seq } = await readHead(service.store);
    await scheduleRebuild(service.store, ['cves']);
    expect(await runRebuild(service.store, async () => {})).toMatchObject({ checked: 1, changed: 0 });
    expect((await readHead(service.store)).seq).toBe(seq);
  });

  test("give a distribution's entries to its new id, and drop the old record when none is left", async () => {
    await revise(`DEBIAN-${OLD_FORM}`, ['Debian:12/larkspur'], { upstream: [OLD_FORM] });
    expect(await service.ids(`${LIST}?ecosystem=debian`)).toEqual([`DEBIAN-${OLD_FORM}`]);
    expect(await service.ids(`${LIST}?ecosystem=alpine`)).toEqual([OLD_FORM]);
    await revise(`ALPINE-${OLD_FORM}`, ['Alpine:v3.20/larkspur']);
    expect(await service.ids(`${LIST}?cve=${OLD_FORM}`)).toEqual([ALSA, `DEBIAN-${OLD_FORM}`, `ALPINE-${OLD_FORM}`]);
  });
});

test('the change feed and the snapshot hold package advisories only when they are named', async () => {
  const client = createClient({ url: service.url, apiKey: service.key });
  async function changedFeeds(feed?) {
    const feeds = new Set();
    for await (const { items } of client.iterateChanges(null, { feed, limit: 2 }))
      for (const item of items) feeds.add(item.feed);
    return [...feeds].sort();
  }
  expect(await changedFeeds()).toEqual(['cves', 'gangs', 'incidents']);
  expect(await changedFeeds(['incidents', FEED])).toEqual(['incidents', FEED]);

  const [main, own] = [await service.data('/intel/snapshot'), await service.data(`/intel/snapshot?feed=${FEED}`)];
  expect(JSON.stringify([main.counts, main.notices, main.records.map(({ feed }) => feed)])).not.toMatch(
    /package-|"osv"/,
  );
  expect([own.counts, own.notices[0].source]).toEqual([{ [FEED]: 5 }, 'osv']);
  expect((await service.get('/intel/snapshot?feed=cves')).status).toBe(400);
});

describe('a mirror', () => {
  const newDir = () => join(service.folder, randomUUID());
  const update = (dir: string, more = {}) => updateMirror(dir, { url: service.url, apiKey: service.key, ...more });
  const live = async (pattern: RegExp) =>
    Object.fromEntries(Object.entries(await service.records()).filter(([key]) => pattern.test(key)));

  test('equals the live catalogue after the snapshots and the changes, and repairs one copy alone', async () => {
    const dir = newDir();
    expect(await update(dir)).toMatchObject({ deleted: 1, ecosystems: expect.arrayContaining(['Debian']) });
    expect([contentsOf(dir), litterIn(dir)]).toEqual([await service.records(), []]);

    const { copy, packages } = stateOf(dir);
    truncateSync(join(dir, packages.segments[0].records.file), 10);
    expect(() => openMirror(dir)).toThrow(/damaged/);
    await revise('GHSA-5555', ['npm/left']);
    await update(dir);
    expect([contentsOf(dir), litterIn(dir)]).toEqual([await service.records(), []]);
    expect(stateOf(dir).copy.segments).toEqual(copy.segments);
  });

  test('keeps the feeds that were last chosen', async () => {
    const dir = newDir();
    await update(dir, { feeds: ['incidents'] });
    await service.importContent('ransomlook', [leakPost('otherlock', 'Quillon Freight')]);
    expect(await update(dir)).toMatchObject({ took_snapshot: false, upserted: 1, counts: { incidents: 2 } });
    expect(contentsOf(dir)).toEqual(await live(/^incidents/));
    await update(dir, { feeds: [FEED] });
    expect([contentsOf(dir), litterIn(dir)]).toEqual([await live(/^package-/), []]);
    await update(dir, { feeds: ['cves', FEED] });
    expect(contentsOf(dir)).toEqual(await live(/^(cves|package-)/));
  });

  test('works against a service that refuses its status and does not know the `feed` parameter', async () => {
    const refuse = (status: number, code: string) => Response.json({ error: { code, message: 'No.' } }, { status });
    const earlier = (address: string, init: RequestInit) => {
      if (String(address).includes('/status')) return refuse(403, 'permission_denied');
      return String(address).includes('feed=') ? refuse(400, 'invalid_parameter') : fetch(address, init);
    };
    const [dir, notices] = [newDir(), [] as string[]];
    await update(dir, { fetch: earlier, feeds: ['incidents', FEED], onNotice: (text) => notices.push(text) });
    expect([contentsOf(dir), notices]).toEqual([
      await live(/^incidents/),
      [expect.stringContaining('no package advisories')],
    ]);
    await expect(update(dir, { fetch: earlier, feeds: [FEED] })).rejects.toThrow('no package advisories');
    expect(contentsOf(dir)).toEqual(await live(/^incidents/));
  });
});

test('an ecosystem is covered only once an import of it has come to its end', async () => {
  const covered = async () => (await service.data('/intel/status')).ecosystems;
  const documents = ['a', 'b'].map((name) => osvDocument(`GHSA-hex-${name}`, [`Hex/${name}`]));
  const files = documents.map((one): [string, string] => [`${one.id}.json`, JSON.stringify(one)]);
  const zip = (entries: typeof files) =>
    service.save(Buffer.concat([...streamedZip64(entries)]), `${randomUUID()}.zip`);
  await service.importPaths('osv', zip([files[0]!, [files[1]![0], '{"id":']]));
  await revise('GHSA-pub-a', ['Pub/a']);
  expect(await service.ids(`${LIST}?ecosystem=hex`)).toEqual(['GHSA-hex-a']);
  const before = await covered();
  expect([before.includes('Pub'), before.includes('Hex')]).toEqual([true, false]);
  await service.importPaths('osv', zip(files));
  expect(await covered()).toEqual([...before, 'Hex'].sort());
});
