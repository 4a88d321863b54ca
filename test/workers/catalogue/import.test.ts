import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { FORMAT_VERSION } from '../../../shared/server/stores/format.ts';
import { isInHistory, readHead } from '../../../workers/catalogue/store/history.ts';
import { applyFacts } from '../../../workers/catalogue/write/apply-facts.ts';
import { seedSample } from '../../../workers/catalogue/write/samples.ts';
import { createLoader } from '../../../workers/ingest/loader.ts';
import { SOURCES } from '../../../workers/sources/index.ts';
import { type Catalogue, openCatalogue } from '../../support/service.ts';
import { cveIds, cveRecord, epssFile, jointAdvisory, kevFile } from '../../support/upstream-records.ts';

let catalogue: Catalogue;

beforeEach(async () => {
  catalogue = await openCatalogue();
});
afterEach(() => catalogue.stop());

const ID = 'CVE-2024-1000';
const record = async (id = ID) => (await catalogue.records())[`cves/${id}`];
const seq = async () => (await readHead(catalogue.store)).seq;

describe('importing', () => {
  it('names a dependent record that cannot be rebuilt', async () => {
    await catalogue.importContent('cvelist', [cveRecord(ID)]);
    const { feeds } = catalogue.store;
    const prepare = async () => () => {
      throw new Error('no such field');
    };
    catalogue.store.feeds = { ...feeds, cves: { ...feeds.cves, prepare } };
    expect(await catalogue.importContent('cisa-advisories', jointAdvisory('aa24-109a', 'Akira', [ID]))).toMatchObject({
      added: 1,
      problems: [`cves/${ID} depends on these records, but stays as it was: no such field`],
    });
  });

  it('counts each record once, and loads the rest around a bad one', async () => {
    await catalogue.importContent('cvelist', [cveRecord(ID), cveRecord('CVE-2024-1001')]);
    const updated = '2025-01-01T00:00:00Z';
    const result = await catalogue.importContent('cvelist', [
      cveRecord(ID),
      cveRecord('CVE-2024-1001', { updated }),
      cveRecord('not an id'),
      cveRecord('CVE-2024-1002'),
      cveRecord('CVE-2024-1002', { updated }),
    ]);
    expect(result).toMatchObject({ added: 1, changed: 1, unchanged: 1, rejected: 1, failedFiles: 0 });
    expect((await readHead(catalogue.store)).counts).toEqual({ cves: 3 });
  });

  it('changes nothing the second time', async () => {
    const path = catalogue.save(cveIds(1500).map((id) => cveRecord(id)));
    await catalogue.importPaths('cvelist', path);
    const before = await readHead(catalogue.store);
    expect(await catalogue.importPaths('cvelist', path)).toMatchObject({ added: 0, changed: 0, unchanged: 1500 });
    expect(await readHead(catalogue.store)).toEqual(before);
  });

  it('gives identical records in any order', async () => {
    const ids = cveIds(10);
    const files = [
      ['cvelist', catalogue.save(ids.map((id) => cveRecord(id, { score: 5 })))],
      ['cvelist', catalogue.save(cveRecord(ID, { score: 9, updated: '2025-01-01T00:00:00Z' }))],
      ['cvelist', catalogue.save(cveRecord(ID, { score: 8, updated: '2025-01-01T00:00:00Z' }))],
      ['kev', catalogue.save(kevFile([...ids, 'CVE-2020-0001']))],
      ['kev', catalogue.save(kevFile([...ids.slice(1), 'CVE-2020-0002'], '2025-02-01T00:00:00.000Z'))],
      ['epss', catalogue.save(epssFile('2025-01-01', { [ID]: 0.5, 'CVE-2020-0002': 0.1, 'CVE-2000-0001': 0.2 }))],
      ['nvd', 'test/fixtures/nvd'],
      ['exploitdb', 'test/fixtures/exploitdb'],
    ] as Array<[string, string]>;
    for (const file of files) await catalogue.importPaths(...file);
    const expected = await catalogue.records();
    for (const order of fc.sample(fc.shuffledSubarray(files, { minLength: files.length }), { seed: 3, numRuns: 5 })) {
      const other = await openCatalogue();
      for (const file of order) await other.importPaths(...file);
      expect(await other.records()).toEqual(expected);
      await other.stop();
    }
  });

  it('keeps the newer revision, and takes an edit that left the time as it was', async () => {
    await catalogue.importContent('cvelist', cveRecord(ID, { title: 'New', updated: '2025-01-01T00:00:00Z' }));
    await catalogue.importContent('cvelist', cveRecord(ID, { title: 'Old', updated: '2024-01-01T00:00:00Z' }));
    expect((await record()).title).toBe('New');
    await catalogue.importContent('cvelist', cveRecord(ID, { title: 'Edited', updated: '2025-01-01T00:00:00Z' }));
    expect((await record()).title).toBe('Edited');
  });

  it('holds an EPSS score for a record to come, and rewrites it only for a move of 0.01', async () => {
    expect(await catalogue.importContent('epss', epssFile('2025-01-01', { [ID]: 0.5 }))).toMatchObject({
      added: 0,
      held: 1,
    });
    await catalogue.importContent('cvelist', cveRecord(ID));
    for (const [day, score, stored] of [
      ['03', 0.509, '01'],
      ['02', 0.9, '01'],
      ['04', 0.51, '04'],
    ] as const) {
      await catalogue.importContent('epss', epssFile(`2025-01-${day}`, { [ID]: score }));
      expect((await record()).epss.date).toBe(`2025-01-${stored}`);
    }
  });

  it.each([
    ['cut short', JSON.stringify(kevFile(cveIds(5), '2026-01-01T00:00:00.000Z')).slice(0, 600), /cut short/],
    ['an error page', '<!DOCTYPE html><title>Access denied</title>', /HTML.*Access denied/],
    ["another source's", cveRecord(ID), /is not .+; it starts with: \{/],
    ['empty', '', /empty/],
  ])('says so when a file is %s, and damages nothing', async (_kind, content, message) => {
    await catalogue.importContent('kev', kevFile(cveIds(10)));
    const before = await seq();
    expect(await catalogue.importContent('kev', content)).toMatchObject({
      failedFiles: 1,
      problems: [expect.stringMatching(message)],
    });
    expect(await seq()).toBe(before);
  });

  it.for([
    ['cvelist', (description: string) => cveRecord(ID, { description })],
    [
      'nvd',
      (value: string) => ({ format: 'NVD_CVE', vulnerabilities: [{ cve: { id: ID, descriptions: [{ value }] } }] }),
    ],
  ] as const)('rejects a record of 30 MB from %s without parsing it', async ([source, holding]) => {
    const result = await catalogue.importContent(source, holding('x'.repeat(30 * 2 ** 20)));
    expect(result).toMatchObject({ added: 0, rejected: 1, problems: [expect.stringContaining('is over 20 MB')] });
  });

  it('rejects a record too large to store, and loads its neighbours', async () => {
    const large = cveRecord(ID);
    const [entry] = large.containers.cna.affected!;
    large.containers.cna.affected = Array.from({ length: 20_000 }, (_, n) => ({ ...entry!, product: `Model ${n}` }));
    const result = await catalogue.importContent('cvelist', [cveRecord('CVE-2024-1001'), large]);
    expect(result).toMatchObject({ added: 1, rejected: 1, problems: [`${ID}: the record is too large to store`] });
  });
});

describe('a load of several batches', () => {
  it('writes none after one that fails, and reports the failure', async () => {
    const started: number[] = [];
    const source = SOURCES.find(({ name }) => name === 'exploitdb')!;
    const events = { onBatch: async () => {}, onRejected() {}, onWarning() {} };
    const loader = createLoader(catalogue.store, source, events, async (_source, facts) => {
      if (started.push(facts.length) === 2) throw new Error('the disk is full');
      return applyFacts(catalogue.store, facts);
    });
    const entries = cveIds(4500).map((id) => ({
      fact: { feed: 'cves' as const, id, revisedAt: null, editionAt: null, data: {} },
    }));
    await expect(loader.load({ name: 'list', modifiedAt: 0 }, entries)).rejects.toThrow('the disk is full');
    await expect(loader.flush()).rejects.toThrow('the disk is full');
    expect([started.length, await catalogue.store.facts.countDocuments()]).toEqual([2, 1000]);
  });
});

describe('an entry that KEV no longer lists', () => {
  const later = '2025-02-01T00:00:00.000Z';

  it('leaves a tombstone, and an older edition does not bring it back', async () => {
    const older = catalogue.save(kevFile(cveIds(10)));
    await catalogue.importPaths('kev', older);
    expect(await catalogue.importContent('kev', kevFile(cveIds(9, 1001), later))).toMatchObject({
      removed: 1,
      unchanged: 9,
    });
    expect(await catalogue.store.records.findOne({ id: ID })).toMatchObject({ full: null, seq: 11 });
    await catalogue.importPaths('kev', older);
    expect([await seq(), await record()]).toEqual([11, undefined]);
  });

  it('stays when the file lacks so many that it must be an excerpt', async () => {
    await catalogue.importContent('kev', kevFile(cveIds(10)));
    expect(await catalogue.importContent('kev', kevFile(cveIds(2), later))).toMatchObject({
      removed: 0,
      problems: [expect.stringMatching(/lacks 8/)],
    });
  });
});

describe('the sample', () => {
  const sampled = async () =>
    Object.values(await catalogue.records()).filter(
      (found) => found.sources?.includes('sample') && found.id?.startsWith('CVE-'),
    );

  it('outlasts scores alone, leaves with the first real record, and never returns', async () => {
    await seedSample(catalogue.store);
    const { length } = await sampled();
    expect(length).toBeGreaterThanOrEqual(24);
    await catalogue.importContent('epss', epssFile('2025-01-01', { 'CVE-2021-44228': 0.9 }));
    expect(await sampled()).toHaveLength(length);

    await catalogue.importContent('kev', kevFile(['CVE-2021-44228']));
    await seedSample(catalogue.store);
    expect(await sampled()).toEqual([]);
    expect((await record('CVE-2021-44228')).sources.sort()).toEqual(['epss', 'kev']);
    expect(await catalogue.store.records.countDocuments({ feed: 'cves', full: null })).toBe(length - 1);
  });
});

describe('the history', () => {
  it('numbers the records of concurrent writers without gaps or repeats', async () => {
    await Promise.all(
      [0, 1, 2, 3].map((writer) =>
        catalogue.importContent(
          'cvelist',
          cveIds(1200, 1000 + writer * 600).map((id) => cveRecord(id)),
        ),
      ),
    );
    const seqs = (await catalogue.store.records.find().sort({ seq: 1 }).toArray()).map((stored) => stored.seq);
    expect(seqs).toEqual(Array.from({ length: 3000 }, (_, n) => n + 1));
  });

  it("knows its own points from another catalogue's", async () => {
    await catalogue.importContent('cvelist', cveRecord(ID));
    const head = await readHead(catalogue.store);
    const known = [head, { ...head, token: 'other' }, { ...head, seq: 2 }].map((point) =>
      isInHistory(catalogue.store, point),
    );
    expect(await Promise.all(known)).toEqual([true, false, false]);
  });

  it('lets the next writer go on when one dies inside its transaction', async () => {
    const { store } = catalogue;
    const session = store.db.client.startSession();
    session.startTransaction();
    await store.head.updateOne({ _id: 'head' }, { $inc: { seq: 500 } }, { session });
    const dead = { ticket: 'dead', session: session.id!, beat: new Date(Date.now() - 7500) };
    await store.writers.updateOne({ _id: 'writers' }, { $push: { queue: dead } });

    await catalogue.importContent('cvelist', cveRecord(ID));
    expect(await seq()).toBe(1);
    await expect(session.commitTransaction()).rejects.toThrow(/aborted/);
    await session.endSession();
  });

  it('refuses a database of a newer format', async () => {
    await catalogue.store.db
      .collection<any>('meta')
      .updateOne({ _id: 'format' }, { $set: { version: FORMAT_VERSION + 1 } });
    await expect(catalogue.context.database()).rejects.toThrow(/Upgrade Threatseal/);
  });
});
