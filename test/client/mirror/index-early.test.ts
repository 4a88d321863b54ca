import { appendFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { INDEXES } from '../../../client/mirror/indexes/registry.ts';
import { indexSegments } from '../../../client/mirror/log/maintain.ts';
import { canonical } from '../../../shared/envelope/canonical.ts';

// A thread cannot load TypeScript.
const COMPILED = new URL('../../../dist/client/mirror/log/index-early.js', import.meta.url);
const { indexEarly }: typeof import('../../../client/mirror/log/index-early.ts') = await import(COMPILED.href);

const FILE = 'segment-0123456789ab.jsonl';

/** Pairs of records name one product, and the last records replace or delete the first. */
function line(at: number) {
  const id = `CVE-2030-${1000 + (at % 1400)}`;
  const name = { vendor: at % 10 < 2 ? null : 'Örnek', product: `Anvil ${at >> 1}` };
  const statements = [{ source: 'nvd', ...name, cpes: [], purl: null, default_status: null, ranges: [] }];
  const affected = [{ ...name, versionRange: null, statements }];
  const record = at > 1450 ? null : { id, affected, cvss: null, sources: ['nvd'], title: 'A flaw' };
  return `${canonical({ feed: 'cves', id, record })}\n`;
}

const RECORDS = Buffer.from(Array.from({ length: 1500 }, (_, at) => line(at)).join(''));

function folderWith(records: Buffer) {
  const dir = mkdtempSync(join(tmpdir(), 'threatseal-index-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  writeFileSync(join(dir, FILE), records);
  return dir;
}

const indexesIn = (dir: string) =>
  readdirSync(dir)
    .filter((name) => name.endsWith('.index'))
    .map((name) => [name, readFileSync(join(dir, name), 'utf8')]);

async function started(dir: string) {
  const early = indexEarly(dir, FILE);
  onTestFinished(async () => void (await early.stop()));
  await expect.poll(() => readdirSync(dir)).toHaveLength(1 + INDEXES.length);
  return early;
}

test('a file that is indexed while it grows gets the same indexes as a whole one, but none before it is verified', async () => {
  const insideCharacter = RECORDS.indexOf('Ö', RECORDS.length >> 1) + 1;
  const dir = folderWith(RECORDS.subarray(0, insideCharacter));
  const early = await started(dir);
  const whole = folderWith(RECORDS);
  await indexSegments(whole, [{ records: { file: FILE, bytes: RECORDS.length } }]);
  appendFileSync(join(dir, FILE), RECORDS.subarray(insideCharacter));
  expect(indexesIn(dir)).toEqual([]);
  await early.finish();
  expect(indexesIn(dir)).toHaveLength(INDEXES.length);
  expect(indexesIn(dir)).toEqual(indexesIn(whole));
});

test('a thread that is stopped stores no index', async () => {
  const dir = folderWith(RECORDS);
  await (await started(dir)).stop();
  expect(indexesIn(dir)).toEqual([]);
});

test('a thread that meets a damaged line ends and leaves nothing', async () => {
  const dir = folderWith(Buffer.concat([RECORDS, Buffer.from('{"feed":\n')]));
  await indexEarly(dir, FILE).finish();
  expect(readdirSync(dir)).toEqual([FILE]);
});
