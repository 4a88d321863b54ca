import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { parse } from 'csv-parse/sync';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { openMirror, updateMirror } from '../../client/mirror/index.ts';
import { renderFeedCsv } from '../../client/report/feed-csv.ts';
import { FEEDS } from '../../shared/contract/feeds/names.ts';
import { launch, threatseal } from '../support/processes.ts';
import { type Service, startService } from '../support/service.ts';
import { cveIds, cveRecord, hibpBreach, leakPost } from '../support/upstream-records.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const ODD_NAME = '=1+1 <b>Quillix</b>';

let service: Service;
let mirror: string;
let list: string;

const update = () => updateMirror(mirror, { url: service.url, apiKey: service.key });
const run = (...args: string[]) => threatseal([...args, '--mirror', mirror]);
const rowsOf = (csv: string) => parse(csv, { bom: true, columns: true }) as Record<string, string>[];

beforeAll(async () => {
  service = await startService();
  mirror = join(service.folder, 'mirror');
  list = service.save(`name,domain\nLarkspur Freight,\nOrange,\n${ODD_NAME},lantern.example\nNorvik,\n`, 'list.csv');
  await service.importContent('cvelist', cveRecord('CVE-2030-1001', { score: 7.5, title: '=1+1' }));
  for (const id of cveIds(2)) await service.importContent('cvelist', cveRecord(id));
  await service.importContent(
    'ransomlook',
    ['Larkspur Freight Ltd', 'Orange'].map((title) => leakPost('akira', title)),
  );
  await service.importContent('hibp', [hibpBreach('Lantern', 'lantern.example')]);
  await service.snapshot();
  await update();
});
afterAll(() => service.stop());

describe('threatseal screen', () => {
  it('gives a result for each row, in order, and exits with 1', async () => {
    const { status, stdout, stderr } = await run('screen', list, '--json');
    expect(status).toBe(1);
    expect(JSON.parse(stdout).results).toMatchObject([
      { name: 'Larkspur Freight', domain: null, matches: [{ feed: 'incidents', basis: 'name', needs_review: false }] },
      { name: 'Orange', matches: [{ needs_review: true }] },
      { domain: 'lantern.example', matches: [{ feed: 'breaches', id: 'hibp-Lantern', basis: 'domain' }] },
      { name: 'Norvik', matches: [] },
    ]);
    expect(stderr).toMatch(/warning: The leak claims are stale/);
  });

  it('words claims as allegations, and keeps text as text, in every format', async () => {
    const page = join(service.folder, 'report.html');
    const [table, csv] = await Promise.all([
      run('screen', list),
      run('screen', list, '--format', 'csv'),
      run('screen', list, '--output', page),
    ]);
    expect(table.stdout).toMatch(/Larkspur Freight .* alleged by akira.*Needs a look.*Orange.*None found\nNorvik/s);
    expect(rowsOf(csv.stdout).slice(0, 5)).toMatchObject([
      { status: 'named', statement: expect.stringContaining('akira alleged') },
      { status: 'needs_review', note: expect.stringContaining('common word') },
      { name: `'${ODD_NAME}` },
      { status: 'not_found' },
      { status: 'caveat' },
    ]);
    expect(readFileSync(page, 'utf8')).toMatch(/claims are stale.*akira alleged.*&#60;b&#62;Quillix/s);
  });

  it('labels the cells of its page, which a phone shows without the headings', async () => {
    const { stdout } = await run('screen', list, '--format', 'html');
    expect(stdout).toMatch(/data-label="Matched by">(?:name|domain)/);
  });

  it('exits with 0 when nobody is named, and with 2 rather than overwrite the list', async () => {
    const runs = await Promise.all([
      run('screen', service.save('Norvik\n', 'one.txt')),
      run('screen', list, '--output', list),
    ]);
    expect(runs.map(({ status }) => status)).toEqual([0, 2]);
  });
});

describe('threatseal export', () => {
  it('writes whole records as JSON lines, and CSV whose cells stay text', async () => {
    const [lines, csv] = await Promise.all([run('export', 'cves', '--format', 'jsonl'), run('export', 'cves')]);
    const opened = openMirror(mirror);
    const records = [...opened.records('cves')].map(({ record }) => record);
    opened.close();
    expect(
      lines.stdout
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toEqual(records);
    const row = rowsOf(csv.stdout).find(({ id }) => id === 'CVE-2030-1001')!;
    expect(row).toMatchObject({ title: "'=1+1", 'cvss.score': '7.5', kev: 'no', sources: 'cvelist' });
    expect(JSON.parse(row.affected!)).toMatchObject([{ product: 'Anvil' }]);
  });

  it.each(FEEDS)('has columns for %s', (feed) => {
    expect([...renderFeedCsv(feed, [], () => {})].join('')).toMatch(/^\ufeff(?:[\w.]+,){3,}[\w.]+\r\n$/);
  });

  it('cuts a cell that no spreadsheet would hold, and says so', () => {
    let cuts = 0;
    const csv = [...renderFeedCsv('breaches', [{ summary: 'x'.repeat(40_000) }], () => cuts++)].join('');
    expect([rowsOf(csv)[0]!.summary!.length, cuts]).toEqual([32_000, 1]);
  });
});

it('the package exports check and screen', async () => {
  const script = `import { check } from 'threatseal/check'; import { screen } from 'threatseal/screen';
    const dir = process.argv[1];
    const { results } = await check(dir, [{ vendor: 'Acme', product: 'Anvil', version: '1.0' }]);
    console.log(results[0].findings.length, screen(dir, [{ domain: 'lantern.example' }]).results[0].matches[0].id);`;
  const { stdout } = await launch(process.execPath, ['--input-type=module', '-e', script, mirror], {}, ROOT).ended;
  expect(stdout).toBe('3 hibp-Lantern\n');
});

describe('threatseal mcp', () => {
  const client = new Client({ name: 'test', version: '1' });
  const call = (name: string, given: Record<string, unknown>) => client.callTool({ name, arguments: given });
  const ask = async (...given: Parameters<typeof call>) => (await call(...given)).structuredContent as any;
  const anvil = { vendor: 'Acme', product: 'Anvil', version: '1.0' };

  beforeAll(() =>
    client.connect(
      new StdioClientTransport({
        command: process.execPath,
        args: [join(ROOT, 'dist/cli/main.js'), 'mcp', '--mirror', mirror],
      }),
    ),
  );
  afterAll(() => client.close());

  it('offers two read-only tools', async () => {
    const { tools } = await client.listTools();
    expect(tools.map(({ name, annotations }) => [name, annotations?.readOnlyHint])).toEqual([
      ['check_software', true],
      ['screen_organisation', true],
    ]);
  });

  it('keeps the caveats, and says what it cut', async () => {
    expect(await ask('check_software', { ...anvil, limit: 1, id: 'cve-2024-1001' })).toMatchObject({
      verdict: 'affected',
      move_to: '2.0',
      counts: { affected: 3 },
      findings: [{ id: 'CVE-2030-1001', fix: '2.0' }],
      asked: { id: 'CVE-2024-1001', status: 'affected' },
      truncated: 'Lists 1 of 3 findings. For more, ask again with offset 1.',
      caveats: expect.arrayContaining([expect.stringContaining('never loaded kev')]),
    });
  });

  it('clears neither an unknown product nor an unknown id', async () => {
    expect(await ask('check_software', { product: 'Order Portal', version: '3' })).toMatchObject({
      verdict: 'not_checked',
    });
    expect(await ask('check_software', { ...anvil, version: '2.0', id: 'CVE-2031-1000' })).toMatchObject({
      verdict: 'none_found',
      asked: { status: 'unknown' },
    });
  });

  it('returns bad arguments as an error that names them', async () => {
    expect(await call('screen_organisation', {})).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining('`name`') }],
    });
    expect(await call('check_software', { ...anvil, version: 1.1 })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining('version') }],
    });
  });

  it('follows a mirror that is updated while it runs', async () => {
    expect(await ask('screen_organisation', { name: 'Brindle Foods' })).toMatchObject({ verdict: 'not_found' });
    await service.importContent('ransomlook', [leakPost('akira', 'Brindle Foods')]);
    await update();
    expect(await ask('screen_organisation', { name: 'Brindle Foods' })).toMatchObject({
      verdict: 'named',
      matches: [{ basis: 'name', statement: expect.stringContaining('alleged') }],
    });
  });
});
