import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { createClient } from '../../../client/index.ts';
import { DAY_MS } from '../../../shared/time.ts';
import { backUp } from '../../../workers/backup/back-up.ts';
import { restore } from '../../../workers/backup/restore.ts';
import { forgetOldEvents } from '../../../workers/catalogue/write/retention.ts';
import { suppress, unsuppress } from '../../../workers/catalogue/write/suppress.ts';
import { importFiles } from '../../../workers/ingest/import-files.ts';
import { SOURCES } from '../../../workers/sources/index.ts';
import { runRebuild } from '../../../workers/upgrade/run-rebuild.ts';
import { scheduleRebuild } from '../../../workers/upgrade/upgrade.ts';
import { callTool } from '../../gateway/mcp/caller.ts';
import { type Service, startService } from '../../support/service.ts';
import {
  type CveOutline,
  cveIds,
  cveRecord,
  epssFile,
  hibpBreach,
  jointAdvisory,
  kevFile,
  leakPost,
} from '../../support/upstream-records.ts';
import { tarOf } from '../ingest/files/files.ts';

const [A, B, C, D, E, F, G] = cveIds(7);
const LATER = '2024-07-01T00:00:00Z';
let service: Service;

/** The events that `work` adds, oldest first, as `id type from to`. */
async function eventsOf(work: () => Promise<unknown>) {
  const earlier = await service.store.events.distinct('_id');
  await work();
  const added = await service.store.events.find({ _id: { $nin: earlier } }, { sort: { _id: 1 } }).toArray();
  return added.map(({ id, type, from, to }) => `${id} ${type} ${from} ${to}`);
}
const imported = (source: string, content: unknown) => eventsOf(() => service.importContent(source, content));
const revised = (id: string, outline: CveOutline) => imported('cvelist', cveRecord(id, { updated: LATER, ...outline }));
const rebuildAll = () => runRebuild(service.store, async () => {});

/** Imports with the next version of a source's parser. */
function importWithNextParser(name: string, content: unknown) {
  const source = SOURCES.find((one) => one.name === name)!;
  const silent = { onBatch: async () => {}, onRejected() {}, onBadFile() {}, onWarning() {} };
  const next = { ...source, version: source.version + 1 };
  return eventsOf(() => importFiles(service.store, next, [service.save(content)], silent));
}

beforeAll(async () => {
  service = await startService();
});
afterAll(() => service.stop());

it("makes no event of any source's first load, even one that a truncated file interrupted", async () => {
  const loads = async () => {
    await service.importContent('cvelist', JSON.stringify(cveRecord(A)).slice(0, 200));
    await service.importPaths('cvelist', ...[A, B, C, D, E, F].map((id) => service.save(cveRecord(id, { score: 5 }))));
    await service.importContent('kev', kevFile([A]));
    await service.importContent('epss', epssFile('2025-01-01', { [A]: 0.6, [B]: 0.05, [C]: 0.2, [D]: 0.49 }));
    await service.importContent('ransomlook', [leakPost('akira', 'larkspur.example')]);
    await service.importContent('hibp', [hibpBreach('Thistle', 'thistle.example')]);
    await service.importContent('cisa-advisories', jointAdvisory('aa24-001a', 'Akira', [A]));
  };
  expect(await eventsOf(loads)).toEqual([]);
  expect(await service.records()).toHaveProperty([`cves/${A}`, 'gangs'], ['akira']);
});

it('makes none of an edit of wording, or of a respelt product', async () => {
  expect(await revised(A, { score: 5.5, title: 'New', description: 'Other words.', product: 'ANVIL' })).toEqual([]);
});

it('tells of a new severity, other versions and a rejection, with the old and the new value', async () => {
  expect(await revised(B, { score: 9.8, before: '2.1' })).toEqual([
    `${B} severity_changed MEDIUM CRITICAL`,
    `${B} affected_changed Acme Anvil <2.0 Acme Anvil <2.1`,
  ]);
  expect(await revised(E, { state: 'REJECTED' })).toEqual([`${E} rejected published rejected`]);
  expect(await revised(E, { updated: '2024-08-01T00:00:00Z' })).toEqual([`${E} published rejected published`]);
});

it('tells of a fix and of exploit code', async () => {
  const record: any = cveRecord('CVE-2024-2000');
  const { cna } = record.containers;
  const { versions } = cna.affected[0];
  cna.affected[0].versions = [{ version: '1.0', status: 'affected' }];
  expect(await imported('cvelist', record)).toEqual(['CVE-2024-2000 published null published']);
  record.cveMetadata.dateUpdated = LATER;
  cna.affected[0].versions = versions;
  cna.references = [{ url: 'https://code.example/poc', tags: ['exploit'] }];
  expect(await imported('cvelist', record)).toEqual([
    'CVE-2024-2000 exploit_added false true',
    'CVE-2024-2000 affected_changed Acme Anvil =1.0 Acme Anvil <2.0',
    'CVE-2024-2000 fix_available unknown available',
  ]);
});

it('tells of KEV entries, and of a new record that is one as both', async () => {
  const edition = kevFile([A, B, G], '2025-02-01T00:00:00.000Z');
  expect(await imported('kev', edition)).toEqual([
    `${B} kev_added null 2024-12-01T00:00:00.000Z`,
    `${G} published null published`,
    `${G} kev_added null 2024-12-01T00:00:00.000Z`,
  ]);
  expect(await imported('kev', edition)).toEqual([]);
  edition.dateReleased = '2025-03-01T00:00:00.000Z';
  edition.vulnerabilities[1].knownRansomwareCampaignUse = 'Known';
  expect(await imported('kev', edition)).toEqual([`${B} ransomware_use false true`]);
});

it('makes none of an entry that only an older edition lists', async () => {
  expect(await imported('kev', kevFile([A, B, G, F], '2024-12-15T00:00:00.000Z'))).toEqual([]);
});

it('tells of an EPSS score that passes 0.1 or 0.5 in either direction, and of no other', async () => {
  expect(await imported('epss', epssFile('2025-01-02', { [A]: 0.05, [B]: 0.1, [C]: 0.4, [D]: 0.5 }))).toEqual([
    `${A} epss_crossed 0.600000000 0.050000000`,
    `${B} epss_crossed 0.050000000 0.100000000`,
    `${D} epss_crossed 0.490000000 0.500000000`,
  ]);
});

it("tells of what one feed's news does to another's records", async () => {
  expect(await imported('cisa-advisories', jointAdvisory('aa24-002a', 'Akira', [C]))).toEqual([
    expect.stringMatching(/^aa24-002a published/i),
    `${C} ransomware_use false true`,
    `${C} gang_linked null akira`,
  ]);
  const [claim] = await service.ids('/intel/incidents');
  expect(await imported('hibp', [hibpBreach('Larkspur', 'larkspur.example')])).toEqual([
    'hibp-Larkspur published null published',
    `${claim} corroborated claim corroborated`,
  ]);
  expect(await imported('ransomlook', [leakPost('play', 'Juniper Mills')])).toEqual([
    expect.stringMatching(/^[0-9a-f]+ published/),
    'play published null published',
  ]);
});

it('lists them newest first, by id in any case, type, feed and time, through the client too', async () => {
  const types = async (query: string) => (await service.data(`/intel/events?${query}`)).items.map(({ type }) => type);
  const ofB = ['epss_crossed', 'ransomware_use', 'kev_added', 'affected_changed', 'severity_changed'];
  expect(await types(`id=${B.toLowerCase()}`)).toEqual(ofB);
  expect(await types(`id=${B}&limit=2&page=2`)).toEqual(ofB.slice(2, 4));
  expect(await types('id=HIBP-LARKSPUR&since=24h')).toEqual(['published']);
  expect(await types('feed=incidents')).toEqual(['published', 'corroborated']);
  expect(await types('since=2999-01-01')).toEqual([]);
  expect((await service.get('/intel/events?type=kev')).body.error.message).toContain('kev_added');

  const { public_key: publicKey } = await service.data('/intel/public-key');
  const client = createClient({ url: service.url, apiKey: service.key, publicKey });
  expect(await client.listEvents({ type: 'rejected' })).toMatchObject({
    total: 1,
    items: [{ feed: 'cves', id: E, type: 'rejected', at: expect.any(String), from: 'published', to: 'rejected' }],
  });
});

it("gives an assistant a CVE's events with its record, and a gang's titles with the gang", async () => {
  const { items } = await service.data(`/intel/events?id=${B}`);
  expect(items).toHaveLength(5);
  expect((await callTool(service, 'get_cve', { id: B })).data.events).toEqual(items);
  const { data: gang } = await callTool(service, 'get_gang', { slug: 'akira' });
  expect(gang.cves.map(({ title }) => title)).toEqual(['New', 'A flaw.']);
  expect(gang.advisory_details).toMatchObject(
    [A, C].map((id) => ({ title: '#StopRansomware: Akira Ransomware', summary: `The actors exploit ${id}.` })),
  );
});

it('makes none of a rebuild, nor of what a pending rebuild has yet to mend', async () => {
  const outdate = (id: string) =>
    service.store.records.updateOne({ _id: `cves/${id}` }, [
      { $set: { hash: 'old', full: { $replaceAll: { input: '$full', find: '"MEDIUM"', replacement: '"LOW"' } } } },
    ]);
  await Promise.all([outdate(D), outdate(F), scheduleRebuild(service.store, ['cves'])]);
  expect(await revised(D, { score: 5, before: '3.0' })).toEqual([
    `${D} affected_changed Acme Anvil <2.0 Acme Anvil <3.0`,
  ]);
  expect(await eventsOf(rebuildAll)).toEqual([]);
  expect((await service.records())[`cves/${F}`].severity).toBe('MEDIUM');
});

it("makes none of a new parser's reading of the same revision, but tells of a later revision", async () => {
  expect(await importWithNextParser('cvelist', cveRecord(F, { score: 9.8 }))).toEqual([]);
  expect((await service.records())[`cves/${F}`].severity).toBe('CRITICAL');
  // An old record that the earlier parser could not read.
  expect(await importWithNextParser('cvelist', cveRecord('CVE-2024-2001'))).toEqual([]);
  expect(await importWithNextParser('cvelist', cveRecord(C, { score: 8, updated: '2024-09-01T00:00:00Z' }))).toEqual([
    `${C} severity_changed MEDIUM HIGH`,
  ]);
  expect(await importWithNextParser('ransomlook', [leakPost('play', 'Unread Before Ltd')])).toEqual([]);
});

it('has none for a suppressed record, none that names it, and none when it returns', async () => {
  const { store } = service;
  await suppress(store, 'cves', B);
  await suppress(store, 'gangs', 'akira');
  expect(await imported('epss', epssFile('2025-01-03', { [B]: 0.9 }))).toEqual([]);
  expect(await eventsOf(() => unsuppress(store, 'cves', B))).toEqual([]);
  expect(await store.events.countDocuments({ $or: [{ id: B }, { to: 'akira' }] })).toBe(0);
});

it('keeps them through a backup and a restore, and for 400 days', async () => {
  const { store } = service;
  const age = (id: string, days: number) =>
    store.events.updateMany({ id }, { $set: { at: new Date(Date.now() - days * DAY_MS).toISOString() } });
  await Promise.all([age(G, 401), age(E, 399)]);
  const saved = await store.events.find().sort({ _id: 1 }).toArray();
  const file = join(service.folder, 'backup');
  await backUp(store, file);
  await store.events.deleteMany({});
  await restore(store, file, true);
  expect(await store.events.find().sort({ _id: 1 }).toArray()).toEqual(saved);

  expect(await service.ids(`/intel/events?id=${G},${E}&since=2000-01-01`)).toEqual([E, E]);
  await forgetOldEvents(store);
  expect(await store.events.find().sort({ _id: 1 }).toArray()).toEqual(saved.filter(({ id }) => id !== G));
});

it('makes none when the rest of a truncated archive arrives, however many of its files had loaded', async () => {
  await service.store.sources.deleteOne({ _id: 'ransomlook' });
  const files = Array.from({ length: 150 }, (_, at) => [
    `${at}.json`,
    JSON.stringify([leakPost('play', `Firm ${at} Ltd`)]),
  ]);
  const archive = await tarOf(Object.fromEntries(files));
  const load = (bytes: Buffer) => service.importPaths('ransomlook', service.save(bytes, 'posts.tar'));
  const loads = async () => {
    expect(await load(archive.subarray(0, 140 * 1024 + 530))).toMatchObject({ added: 140, failedFiles: 1 });
    expect(await load(archive)).toMatchObject({ added: 10 });
  };
  expect(await eventsOf(loads)).toEqual([]);
});
