import { expect, onTestFinished, test } from 'vitest';
import { ARCHIVE, cveListAt, DELTA_LOG, feedPath, recordPath, serveNvd } from '../support/cve-upstreams.ts';
import { startRole } from '../support/processes.ts';
import { openCatalogue } from '../support/service.ts';
import { pointAt, setUpSync, syncFrom, type Upstream } from '../support/upstream.ts';
import { cveIds, cveRecord } from '../support/upstream-records.ts';

const PATIENTLY = { timeout: 60_000, interval: 200 };
const CHANGED = cveIds(130);
const minutesAgo = (minutes: number) => new Date(Date.now() - minutes * 60_000).toISOString();

async function serveBoth(upstream: Upstream) {
  serveNvd(upstream, minutesAgo(0).slice(0, 10));
  const list = cveListAt(upstream, minutesAgo(9000));
  list.commit(minutesAgo(8000), [cveRecord('CVE-2010-0001'), cveRecord('CVE-2020-0001')]);
  await list.archive(minutesAgo(7000));
  for (const [index, id] of CHANGED.entries()) list.commit(minutesAgo(500 - index), [cveRecord(id)]);
}

test('a worker killed in the middle of a sync is followed by one that resumes, and ends with the same catalogue', async () => {
  const { upstream, catalogue } = await setUpSync('nvd');
  await serveBoth(upstream);
  const addresses = { ...pointAt(upstream, 'nvd'), ...pointAt(upstream, 'cvelist') };
  const env = { ...catalogue.env, ...addresses, THREATSEAL_SOURCES_ON: 'cvelist,nvd' };
  const paths = () => upstream.requests.map(({ path }) => path);

  // Ten records after a checkpoint, and half way through the years.
  const stalled = [recordPath(CHANGED[110]!), feedPath(2015, 'json.gz')];
  upstream.intercept(({ path }) => (stalled.includes(path) ? { body: 'never ends', stall: true } : undefined));
  const first = await startRole(['worker', 'ingest'], env);
  await expect.poll(paths, PATIENTLY).toEqual(expect.arrayContaining(stalled));
  first.child.kill('SIGKILL');
  await first.ended;
  const atKill = await catalogue.records();

  upstream.intercept();
  upstream.requests.length = 0;
  await startRole(['worker', 'ingest'], env);
  const succeeded = () => catalogue.store.sources.countDocuments({ last_success_at: { $type: 'string' } });
  await expect.poll(succeeded, PATIENTLY).toBe(2);

  const yearsLeft = Array.from({ length: 14 }, (_, index) => 2015 - index);
  expect(paths()).not.toContain(ARCHIVE);
  expect(paths().filter((path) => path.endsWith('.json'))).toEqual([DELTA_LOG, ...CHANGED.slice(100).map(recordPath)]);
  expect(paths().filter((path) => path.endsWith('.json.gz'))).toEqual(
    [...yearsLeft, 'modified'].map((feed) => feedPath(feed, 'json.gz')),
  );

  const undisturbed = await openCatalogue();
  onTestFinished(undisturbed.stop);
  for (const source of ['cvelist', 'nvd']) expect((await syncFrom(upstream, undisturbed, source)).error).toBeNull();
  const whole = await undisturbed.records();
  expect(atKill).not.toEqual(whole);
  expect(await catalogue.records()).toEqual(whole);
}, 150_000);
