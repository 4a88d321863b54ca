import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import iconv from 'iconv-lite';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { checkInventory } from '../../client/check/check.ts';
import { updateMirror } from '../../client/mirror/index.ts';
import { readState, writeState } from '../../client/mirror/state.ts';
import { startThreatseal, threatseal } from '../support/processes.ts';
import { type Service, startService } from '../support/service.ts';
import { cveRecord } from '../support/upstream-records.ts';

const LIST = 'vendor,product,version\nAcme,Anvil,2.0\nAcme,Anvil,1.10\nIn-house,Order Portal,3\n';

let service: Service;
let mirror: string;
let list: string;

const check = (...args: string[]) => threatseal(['check', list, '--mirror', mirror, ...args]);

beforeAll(async () => {
  service = await startService();
  mirror = join(service.folder, 'mirror');
  list = service.save(LIST, 'list.csv');
  await service.importContent('cvelist', cveRecord('CVE-2030-1001', { score: 7.5 }));
  await service.snapshot();
  await updateMirror(mirror, { url: service.url, apiKey: service.key });
});
afterAll(() => service.stop());

describe('threatseal check', () => {
  it('gives a result for each row, in order, without opening a connection', async () => {
    const offline = service.save(
      "import net from 'node:net'; net.Socket.prototype.connect = globalThis.fetch = () => process.exit(99);",
      'offline.mjs',
    );
    const { status, stdout, stderr } = await threatseal(['check', list, '--mirror', mirror, '--json'], {
      NODE_OPTIONS: `--import=${pathToFileURL(offline)}`,
      THREATSEAL_URL: service.url,
      THREATSEAL_API_KEY: service.key,
    });
    expect(status).toBe(1);
    expect(JSON.parse(stdout).results).toMatchObject([
      { vendor: 'Acme', product: 'Anvil', version: '2.0', known: true, findings: [] },
      { version: '1.10', known: true, findings: [{ id: 'CVE-2030-1001', status: 'affected', fixed_version: '2.0' }] },
      { product: 'Order Portal', known: false, findings: [], hosts: [], purl: null, read_as: null, upgrade_to: null },
    ]);
    expect(stderr).toMatch(/never loaded kev.*\nwarning: 1 of 3 rows could not be checked, and may be affected.\n$/s);
  });

  it("uses the indexes that the package's own modules built, although it is bundled apart from them", async () => {
    expect((await check()).stderr).not.toContain('Indexing');
    expect(readdirSync(mirror).filter((file) => file.includes('.products-'))).toHaveLength(1);
  });

  it('prints the same JSON for the list as Excel saves it, from standard input', async () => {
    const piped = startThreatseal(['check', '-', '--mirror', mirror, '--json']);
    piped.child.stdin.end(iconv.encode(`Our software\r\n\r\n${LIST.replaceAll(',', '\t')}`, 'utf-16'));
    const withoutLines = ({ stdout }: { stdout: string }) => stdout.replace(/"line": \d+/g, '');
    expect(withoutLines(await piped.ended)).toBe(withoutLines(await check('--json')));
  });

  it('prints a table without colour into a pipe, and passes below the threshold', async () => {
    const { status, stdout } = await check('--fail-on', 'CRITICAL,kev');
    expect(status).toBe(0);
    expect(stdout).toMatch(/CVE-2030-1001 +Anvil 1\.10 +high 7\.5/);
    expect(stdout).not.toContain('\x1b');
  });

  it("writes the format of the output's extension, and warns of an old mirror", async () => {
    const [old, output] = [join(service.folder, 'old'), join(service.folder, 'report.html')];
    cpSync(mirror, old, { recursive: true });
    const state = readState(old)!;
    writeState(old, {
      ...state,
      copy: { ...state.copy!, updated_at: new Date(Date.now() - 9.5 * 864e5).toISOString() },
    });
    const { status, stdout, stderr } = await threatseal(['check', list, '--mirror', old, '--output', output]);
    expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
    expect(stderr).toContain('warning: The mirror is 9 days old');
    expect(readFileSync(output, 'utf8')).toMatch(/^<!doctype html>.*The mirror is 9 days old.*CVE-2030-1001/s);
  });

  it('passes once a rule or a baseline covers the finding, and warns of a rule that is not used', async () => {
    const rules = service.save('id,reason\nCVE-2030-1001,Not reachable\nCVE-2030-1002,Gone\n', 'rules.csv');
    const [accepted, plain] = await Promise.all([check('--ignore', rules), check('--json')]);
    expect(accepted).toMatchObject({ status: 0, stdout: expect.stringMatching(/CVE-2030-1001 .*Not reachable/) });
    expect(accepted.stderr).toContain('warning: rules.csv, line 3: the rule for CVE-2030-1002 matches no finding.');
    expect((await check('--baseline', service.save(plain.stdout))).status).toBe(0);
  });

  it.each<[string, () => string[], RegExp]>([
    ['a missing mirror', () => [list, '--mirror', join(service.folder, 'none')], /no mirror in/],
    ['a missing inventory', () => ['none.csv', '--mirror', mirror], /Cannot read the inventory none\.csv/],
    ['a damaged version', () => [service.save(`${LIST}Acme,Anvil,1-Oct\n`), '--mirror', mirror], /line 5: .*"1-Oct"/],
    ['an unknown encoding', () => [list, '--mirror', mirror, '--encoding', 'runic'], /"runic" is not an encoding/],
    ['an unknown level', () => [list, '--mirror', mirror, '--fail-on', 'severe'], /Allowed levels are any, low/],
    ['two formats', () => [list, '--mirror', mirror, '--json', '--format', 'csv'], /contradict/],
    ['an output that is the inventory', () => [list, '--mirror', mirror, '--output', list], /the inventory itself/],
    ['an output that cannot be written', () => [list, '--mirror', mirror, '--output', mirror], /Cannot write/],
  ])('exits with 2 for %s', async (_, args, message) => {
    expect(await threatseal(['check', ...args()])).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
    expect(readFileSync(list, 'utf8')).toBe(LIST);
  });
});

it('gives no all-clear from a first mirror that stopped at a snapshot older than the last load', async () => {
  await service.importContent('cvelist', cveRecord('CVE-2030-1002'));
  const { secret } = await service.newKey({ classes: ['feed', 'snapshot'] });
  const dir = join(service.folder, 'stopped');
  await expect(updateMirror(dir, { url: service.url, apiKey: secret })).rejects.toThrow();
  const codes = async () => (await checkInventory(dir, [])).caveats?.map(({ code }) => code);
  expect(await codes()).toContain('source_incomplete');
  await updateMirror(dir, { url: service.url, apiKey: service.key });
  expect(await codes()).not.toContain('source_incomplete');
});
