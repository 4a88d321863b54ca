import { afterAll, beforeAll, expect, it } from 'vitest';
import { serveSample } from '../gateway/reference/serve-sample.ts';
import { threatseal } from '../support/processes.ts';
import { type Service, startService } from '../support/service.ts';
import { leakPost } from '../support/upstream-records.ts';

let service: Service;

beforeAll(async () => {
  service = await startService();
  await serveSample(service);
  await service.importContent('ransomlook', [leakPost('lockbit3', 'Örnek Metal')]);
});
afterAll(() => service.stop());

it.each([
  ['advisories', 'sample-24-002', 'SAMPLE-24-002'],
  ['gangs', 'LockBit 3.0', 'lockbit'],
])('takes a record of %s by the spelling %s, as its route does, and puts it back', async (feed, given, id) => {
  for (const [flags, suppressed, status] of [
    [[], true, 404],
    [['--undo'], false, 200],
  ] as const) {
    const { stdout } = await threatseal(['suppress', feed, given, '--json', ...flags], service.env);
    expect(JSON.parse(stdout)).toEqual({ feed, id, suppressed });
    expect((await service.get(`/intel/${feed}/${id}`)).status).toBe(status);
  }
});
