import { expect, onTestFinished, test } from 'vitest';
import { readSourceAges } from '../../../../gateway/operate/cluster-gauges.ts';
import { SOURCE_NAMES } from '../../../../shared/contract/sources.ts';
import { readStatus } from '../../../../workers/catalogue/read/status.ts';
import { recordRun } from '../../../../workers/catalogue/store/sync-state.ts';
import { addressList } from '../../../../workers/ingest/fetch/setting.ts';
import { announcePlans, planSources } from '../../../../workers/ingest/schedule/plan.ts';
import { SOURCES } from '../../../../workers/sources/index.ts';
import { openCatalogue } from '../../../support/service.ts';
import { fetchedBy } from './editions.ts';

const source = fetchedBy(async () => {});

test('the status says which sources are off, and why one waits', async () => {
  const { store, stop } = await openCatalogue();
  onTestFinished(stop);
  await announcePlans(store, planSources(SOURCES, { THREATSEAL_SOURCES_OFF: 'HIBP, kvkk' }));
  const { sources } = await readStatus(store, SOURCE_NAMES);
  expect(sources.filter(({ enabled }) => !enabled).map(({ name }) => name)).toEqual([
    'ransomware-live',
    'ransomfeed',
    'kvkk',
    'hibp',
  ]);
  expect(sources.filter(({ last_error }) => last_error)).toMatchObject([
    { name: 'sec', last_error: expect.stringMatching(/^Waiting, because .*THREATSEAL_SEC_/) },
  ]);
});

test('every enabled source has an age, counted from when it was first enabled until it has loaded', async () => {
  const { store, stop } = await openCatalogue();
  onTestFinished(stop);
  const turnOn = (names: string) =>
    announcePlans(store, planSources(SOURCES, { THREATSEAL_SOURCES_OFF: 'all', THREATSEAL_SOURCES_ON: names }));
  const daysOld = async () =>
    Object.fromEntries(
      (await readSourceAges(store.db)).map(([labels, age]) => [labels.source, Math.round(age / 86_400)]),
    );
  await turnOn('kev,news,hibp');
  const enabled_at = new Date(Date.now() - 3 * 86_400_000).toISOString();
  await store.db.collection('syncs').updateMany({ enabled: true }, { $set: { enabled_at } });
  await turnOn('kev,news');
  await recordRun(store, 'news', null);
  expect(await daysOld()).toEqual({ kev: 3, news: 0 });
});

test.each([
  [{ THREATSEAL_SOURCES_OFF: 'kevv' }, /THREATSEAL_SOURCES_OFF names "kevv", which is not one of kev/],
  [{ THREATSEAL_SOURCES_OFF: 'kev', THREATSEAL_SOURCES_ON: 'kev' }, /names kev, and so does/],
  [{ THREATSEAL_KEV_URL: 'mirror.example/kev.json' }, /THREATSEAL_KEV_URL takes only addresses/],
  [{ THREATSEAL_KEV_KEY: 'a\nb' }, /THREATSEAL_KEV_KEY must be printable/],
  [{ THREATSEAL_KEV_HOSTS: '*.example' }, /THREATSEAL_KEV_HOSTS takes only host names/],
])('%o is refused', (env, message) => {
  expect(() => planSources([source], env)).toThrow(message);
});

test('a source has its own hosts, and a mirror replaces them', () => {
  const admit = (url: string, env = {}) => planSources([source], env)[0]?.hosts.admit(new URL(url))?.href;
  expect(admit('https://files.example/a')).toBe('https://files.example/a');
  expect(admit('http://www.feed.example/a')).toBe('https://www.feed.example/a');
  for (const url of ['https://feed.example.other.example/', 'https://feed.example:8443/', 'ftp://feed.example/']) {
    expect(admit(url)).toBeUndefined();
  }
  const mirror = { THREATSEAL_KEV_URL: 'https://mirror.example/kev.json' };
  expect(['feed', 'files', 'mirror'].filter((name) => admit(`https://${name}.example/`, mirror))).toEqual(['mirror']);
});

test('a list of addresses is comma- or space-separated, and a comma within an address stays', () => {
  expect(addressList('LIST', []).read('https://a.example/?x=1,2,https://b.example/ , https://c.example/,')).toEqual([
    'https://a.example/?x=1,2',
    'https://b.example/',
    'https://c.example/',
  ]);
});
