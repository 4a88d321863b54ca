import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { type Service, startService } from '../../support/service.ts';
import { cveIds, cveRecord, kevFile } from '../../support/upstream-records.ts';

let service: Service;

beforeEach(async () => {
  service = await startService();
});
afterEach(() => service.stop());

const numbers = async (query: string) => (await service.ids(`/intel/cves?${query}`)).map((id) => Number(id.slice(9)));

describe('the list of vulnerabilities', () => {
  it('filters by every parameter, newest first, undated last, without rejected records', async () => {
    await service.importContent('cvelist', [
      cveRecord('CVE-2024-0001', {
        vendor: 'Apache Software Foundation',
        product: 'Apache Log4j2',
        score: 10,
        published: '2024-03-01T12:00:00',
      }),
      cveRecord('CVE-2024-0002', {
        vendor: 'Notepad++',
        product: 'Notepad++',
        score: 7.5,
        published: '2024-03-01T12:00:00',
      }),
      cveRecord('CVE-2024-0003', { score: 3, published: new Date(Date.now() - 7_200_000).toISOString() }),
      cveRecord('CVE-2024-0004', { published: null }),
      cveRecord('CVE-2024-0005', { state: 'REJECTED' }),
    ]);
    await service.importContent('kev', kevFile(['CVE-2024-0001']));
    await service.importContent('metasploit', {
      m: {
        name: 'M',
        fullname: 'exploit/multi/m',
        type: 'exploit',
        path: '/modules/exploits/multi/m.rb',
        references: ['CVE-2024-0002'],
      },
    });
    const expected = {
      'vendor=apache&product=log4j': [1],
      'vendor=apache&product=anvil': [],
      'product=notepad++': [2],
      'vendor=nobody': [],
      'severity=critical,Low': [3, 1],
      'severity=UNKNOWN': [4],
      'kev=YES': [1],
      'kev=0&exploit=true': [2],
      'since=24h': [3],
      'since=2024-03-01T15:00:00+03:00&severity=critical,high': [2, 1],
      'since=2024-03-01T12:00:00.001&severity=critical,high': [],
      'since=1709294400&severity=high': [2],
    };
    for (const [query, ids] of Object.entries(expected)) expect([query, await numbers(query)]).toEqual([query, ids]);
    expect((await numbers('')).sort()).toEqual([1, 2, 3, 4]);
    expect((await service.data('/intel/cves/cve-2024-0005')).state).toBe('rejected');
  });

  it('pages without repeats or gaps, caps the limit, and is empty past the end', async () => {
    const ids = cveIds(2250);
    await service.importContent(
      'cvelist',
      ids.map((id) => cveRecord(id)),
    );
    expect(await service.ids('/intel/cves')).toEqual(ids.toReversed());
    expect(await service.data('/intel/cves')).toMatchObject({ page: 1, limit: 20, total: 2250, has_next: true });
    expect(await service.data('/intel/cves?limit=5000&page=24')).toEqual({
      items: [],
      page: 24,
      limit: 100,
      total: 2250,
      has_next: false,
    });
  });

  it('agrees with a plain filter over the stored records after each round of edits', async () => {
    const edit = fc.record({
      id: fc.constantFrom(...cveIds(40)),
      vendor: fc.constantFrom('Acme', 'Globex'),
      score: fc.constantFrom(2, 9.5),
      published: fc.constantFrom('2023-01-01', '2024-01-01', '2025-01-01'),
      state: fc.constantFrom('PUBLISHED' as const, 'PUBLISHED' as const, 'REJECTED' as const),
    });
    const rounds = fc.sample(fc.array(edit, { minLength: 1, maxLength: 30 }), { seed: 7, numRuns: 25 });
    for (const [round, edits] of rounds.entries()) {
      const updated = new Date(Date.UTC(2025, 0, round + 1)).toISOString();
      await service.importContent(
        'cvelist',
        edits.map(({ id, ...outline }) => cveRecord(id, { ...outline, updated })),
      );
      const expected = Object.values(await service.records())
        .filter((cve) => cve.state === 'published' && cve.severity === 'CRITICAL' && cve.affected[0].vendor === 'Acme')
        .map((cve) => `${cve.published_at} ${cve.id}`);
      expect(await service.ids('/intel/cves?vendor=acme&severity=critical')).toEqual(
        expected
          .sort()
          .reverse()
          .map((line) => line.split(' ')[1]),
      );
    }
  });

  it('forgets history that a restore lost, even once the sequence has grown past it', async () => {
    const { store } = service;
    await service.importContent('cvelist', cveRecord('CVE-2024-0001'));
    const names = ['meta', 'batches', 'facts', 'records'];
    const backup = await Promise.all(names.map((name) => store.db.collection(name).find().toArray()));
    await service.importContent('cvelist', cveRecord('CVE-2024-0002'));
    expect(await numbers('')).toEqual([2, 1]);

    await store.db.client.withSession((session) =>
      session.withTransaction(async () => {
        for (const [place, name] of names.entries()) {
          await store.db.collection(name).deleteMany({}, { session });
          await store.db.collection(name).insertMany(backup[place]!, { session });
        }
      }),
    );
    await service.importContent('cvelist', [cveRecord('CVE-2024-0003'), cveRecord('CVE-2024-0004')]);
    expect(await numbers('')).toEqual([4, 3, 1]);
  });
});

describe('the list of products', () => {
  it('joins spellings, counts as the filter does, and searches by words', async () => {
    await service.importContent('cvelist', [
      cveRecord('CVE-2024-0001', { vendor: 'Acme', product: 'Rocket Sled' }),
      cveRecord('CVE-2024-0002', { vendor: 'Acme', product: 'Rocket Sled' }),
      cveRecord('CVE-2024-0003', { vendor: 'ACME, Inc.', product: 'Acme rocket-sled' }),
      cveRecord('CVE-2024-0004', { vendor: 'Işık', product: 'Şifre Kasası' }),
      cveRecord('CVE-2024-0005', { state: 'REJECTED' }),
    ]);
    const sled = { vendor: 'Acme', product: 'Rocket Sled', cve_count: 3 };
    const safe = { vendor: 'Işık', product: 'Şifre Kasası', cve_count: 1 };
    const found = async (q: string) => (await service.data(`/intel/products?q=${q}`)).items;
    expect([await found(''), await found('acme+sl'), await found('ISIK+sifre'), await found('rock+sled')]).toEqual([
      [sled, safe],
      [sled],
      [safe],
      [],
    ]);
    expect(await numbers('vendor=Acme&product=Rocket+Sled')).toHaveLength(3);
  });
});
