import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { describe, expect, it, onTestFinished } from 'vitest';
import { replaceFile } from '../../../cli/terminal/replace-file.ts';
import type { CheckReport } from '../../../client/check/types.ts';
import { renderCsv } from '../../../client/report/csv.ts';
import { renderHtml } from '../../../client/report/html/page.ts';
import { renderJson } from '../../../client/report/json.ts';
import { renderSarif } from '../../../client/report/sarif.ts';
import { renderTable } from '../../../client/report/table.ts';
import { reachesThreshold } from '../../../client/report/threshold.ts';
import { corpusPath, hasCorpus } from '../../support/corpus-paths.ts';
import { finding, MIXED, report, result } from './examples.ts';

const table = (of: CheckReport) => renderTable(of, { width: 160, colour: false }, false);
const page = (of: CheckReport) => renderHtml(of, { inventory: 'list', checkedAt: new Date(0), warnings: [] });
const csv = (of: CheckReport) => [...renderCsv(of)].join('');
const json = (of: CheckReport) => [...renderJson(of)].join('');
const sarif = (of: CheckReport) => [...renderSarif(of, [])].join('');
const FOR_PEOPLE = Object.entries({ table, page, csv, sarif });

const flaw = finding('CVE-2030-0001');
const doubt = (id: string, rest = {}) => finding(id, { status: 'unknown', reason: 'unbounded', why: 'Open.', ...rest });
const matched = [{ vendor: 'Acme', product: 'Anvil', cve_count: 1 }];
const read_as = { vendor: 'Acme', product: 'Anvil', version: '1.10' };
const spellings = report(
  result('Anvil (x64)', [flaw], { matched, read_as, hosts: ['pc-1'], upgrade_to: '1.25' }),
  result('acme-anvil', [flaw], { matched, read_as, hosts: ['pc-2'], version: 'v1.10' }),
);

describe.each([...FOR_PEOPLE, ['json', json] as const])('the %s', (_, render) => {
  it('names the hosts and the version to move to', () => {
    for (const text of ['pc-1', 'pc-2', '1.25']) expect(render(spellings)).toContain(text);
  });

  it("says that the data is thin, and gives the data's date", () => {
    const thin = { ...report(result('Anvil')), caveats: [{ code: 'sample', message: 'Only a sample.' }] };
    const text = render({ ...thin, mirror: { ...thin.mirror, data_at: '2028-05-06T00:00:00.000Z' } });
    expect(text).toContain('Only a sample.');
    expect(text).toMatch(/2028-05-06|6 May 2028/);
    expect(text).not.toContain('No known vulnerability');
    expect([reachesThreshold(thin, ['unknown']), reachesThreshold(thin, ['any'])]).toEqual([true, false]);
  });
});

describe.each(FOR_PEOPLE)('the %s', (_, render) => {
  it('puts malware first, unimportant flaws last, and says when there is no fix yet', () => {
    const text = render(
      report(
        result('A', [finding('CVE-2030-0003', { unimportant: true, severity: 'CRITICAL' })]),
        result('B', [finding('CVE-2030-0002', { kev: true, no_fix: true, fixed_version: null })]),
        result('C', [finding('MAL-2030-1', { malicious: true, severity: 'UNKNOWN' })]),
      ),
    );
    expect([...new Set(text.match(/(?:CVE|MAL)-2030-\d+/g))]).toEqual(['MAL-2030-1', 'CVE-2030-0002', 'CVE-2030-0003']);
    expect(text).toMatch(/no fix yet/i);
  });

  it('counts ancient findings without listing them, unless they are exploited', () => {
    const ancient = (id: string, kev = false) => doubt(id, { reason: 'predates_version', kev });
    const text = render(report(result('A', [ancient('CVE-2001-0001', true), ancient('CVE-2001-0002')])));
    expect(text).toContain('CVE-2001-0001');
    expect(text).not.toContain('CVE-2001-0002');
    expect(text).toMatch(/1 (?:finding is only counted|much older)/);
  });
});

it('two spellings of a product count once, with how they were read', () => {
  expect(table(spellings)).toContain('1 of 1 product is affected');
  expect(table(spellings)).toMatch(/Anvil \(x64\) 1\.10, acme-anvil v1\.10 +Acme Anvil 1\.10/);
});

it('a row that was not checked shows its line for --names whole', () => {
  const suggested_name = JSON.stringify({ product: 'An vl '.repeat(40).trim() });
  expect(table(report(result('Anvl', [], { known: false, suggested_name })))).toContain(`\n  ${suggested_name}\n`);
});

it('an exploited finding that is unknown comes before the list of affected ones', () => {
  const mixed = report(result('A', [flaw, doubt('CVE-2030-0009', { kev: true })]));
  expect(table(mixed)).toMatch(/CVE-2030-0009.*CVE-2030-0001/s);
  expect(page(mixed)).toMatch(/Exploited, and may apply.*CVE-2030-0009.*All products/s);
});

it('among exploited findings that are unknown, those of far older releases come last', () => {
  const old = doubt('CVE-2001-0001', { kev: true, ransomware: true, reason: 'predates_version' });
  expect(table(report(result('A', [old, doubt('CVE-2030-0009', { kev: true })])))).toMatch(/2030-0009.*2001-0001/s);
});

it('the JSON is as JSON.stringify lays it out, and names files only when there are several', () => {
  expect(json(MIXED)).toBe(`${JSON.stringify(JSON.parse(json(MIXED)), null, 2)}\n`);
  const files = (...names: string[]) =>
    JSON.parse(json(report(...names.map((file) => result('A', [], { file }))))).results.map((one: any) => one.file);
  expect([files('a'), files('a', 'b')]).toEqual([[undefined], ['a', 'b']]);
});

describe('SARIF', () => {
  const located = (file: string, line: number, version = '1.10') => result('[A](b)', [flaw], { file, line, version });
  const results = (...rows: ReturnType<typeof result>[]) => JSON.parse(sarif(report(...rows))).runs[0].results;

  it('gives a finding its file and line, and keeps a name from becoming a link', () => {
    expect(results(located('./my app/yarn.lock', 7))).toMatchObject([
      {
        ruleId: 'CVE-2030-0001',
        level: 'error',
        message: { text: expect.stringContaining('\\[A\\](b) 1.10 is affected') },
        locations: [
          { physicalLocation: { artifactLocation: { uri: 'my%20app/yarn.lock' }, region: { startLine: 7 } } },
        ],
      },
    ]);
  });

  it('has fingerprints that outlive a moved line, and differ by file and version', () => {
    const prints = (...rows: ReturnType<typeof result>[]) =>
      results(...rows).map((one: any) => one.fingerprints['threatseal/v1']);
    expect(prints(located('a', 7))).toEqual(prints(located('./a', 90)));
    expect(new Set(prints(located('a', 7), located('b', 7), located('a', 8, '1.11'))).size).toBe(3);
  });

  it.skipIf(!hasCorpus)('is valid by the OASIS schema', () => {
    const ajv = new Ajv.default({ strict: false, unicodeRegExp: false });
    addFormats.default(ajv);
    const schema = readFileSync(corpusPath('../schemas/sarif-2.1.0/sarif-schema-2.1.0.json'), 'utf8');
    const validate = ajv.compile(JSON.parse(schema));
    for (const one of [MIXED, spellings, report(result('Clean')), report(located('/else where/ü.lock', 3))]) {
      validate(JSON.parse(sarif(one)));
      expect(validate.errors).toBeNull();
    }
  });
});

it('a report that fails half way leaves the earlier one, and no draft', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'report-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'report.csv');
  writeFileSync(path, 'earlier');
  function* failing() {
    yield 'half';
    throw new Error('no space');
  }
  await expect(replaceFile(path, failing())).rejects.toThrow('no space');
  expect([readFileSync(path, 'utf8'), readdirSync(folder)]).toEqual(['earlier', ['report.csv']]);
  await replaceFile(path, ['la', 'ter']);
  expect(readFileSync(path, 'utf8')).toBe('later');
});

it('the json gives each row its own findings, however the rows share them', () => {
  const all = ['a', 'Ö', '🔑', 'd'].map((title, at) => finding(`CVE-2030-000${at}`, { title }));
  const lists = [[0, 1, 2], [1, 2], [], [2, 0, 3], [0, 2]].map((list) => list.map((at) => all[at]!));
  const rows = [...lists, ...lists].map((findings) => ({ ...result('Anvil'), findings }));
  const text = json(report(...rows));
  expect(JSON.parse(text).results.map((row: any) => row.findings)).toEqual(rows.map(({ findings }) => findings));
  expect(text).toBe(`${JSON.stringify(JSON.parse(text), null, 2)}\n`);
});
