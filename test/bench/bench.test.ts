import { describe, expect, it, onTestFinished } from 'vitest';
import which from 'which';
import { BASE_PATH } from '../../shared/contract/routes.ts';
import { startService } from '../support/service.ts';
import { cveRecord } from '../support/upstream-records.ts';
import { interleave, median } from './rounds.ts';
import { mixedRequests } from './workloads.ts';
import { type Run, runWrk } from './wrk.ts';

const hasWrk = which.sync('wrk', { nothrow: true }) !== null;
if (!hasWrk) process.stderr.write("Skipping the benchmark's checks: wrk is not on PATH.\n");

it('runs the contestants in turn, in alternating order, and does not count the first round', async () => {
  const calls: string[] = [];
  const contestant = (name: string) => async () => ({ requests: calls.push(name) }) as Run;
  const runs = await interleave({ a: contestant('a'), b: contestant('b') }, 2);
  expect(calls.join('')).toBe('abbaab');
  expect(runs).toEqual({ a: [{ requests: 4 }, { requests: 5 }], b: [{ requests: 3 }, { requests: 6 }] });
  expect([median([9, 1, 2]), median([9, 1, 2, 4])]).toEqual([2, 3]);
});

it('mixes 45% id lookups, 45% product lists and 10% filtered pages', () => {
  const paths = mixedRequests({ ids: ['CVE-2024-1000'], products: [{ vendor: 'Acme', product: 'Anvil' }] }, 1000);
  const share = (pattern: RegExp) => paths.filter((path) => pattern.test(path)).length / 10;
  expect([share(/\/CVE-/), share(/vendor=/), share(/page=/)]).toEqual([45, 45, 10]);
});

describe.skipIf(!hasWrk)('a run of wrk', () => {
  it('fails on a refused request or a bad signature', async () => {
    const service = await startService();
    onTestFinished(service.stop);
    await service.importContent('cvelist', cveRecord('CVE-2024-1000'));
    const [found, missing] = [1000, 1001].map((number) => `${BASE_PATH}/intel/cves/CVE-2024-${number}`);
    function run(loaded: string, isSigned: boolean) {
      const target = { port: Number(new URL(service.url).port), key: service.key, processes: {} };
      const workload = { paths: [found!], file: service.save(loaded) };
      return runWrk({ ...target, isSigned: () => isSigned }, workload, 1, 2);
    }
    await Promise.all([
      expect(run(found!, true)).resolves.toMatchObject({ requests: expect.any(Number) }),
      expect(run(missing!, true)).rejects.toThrow('were refused'),
      expect(run(found!, false)).rejects.toThrow('bad signature'),
    ]);
  });
});
