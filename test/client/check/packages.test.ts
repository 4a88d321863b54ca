import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { checkInventory } from '../../../client/check/check.ts';
import type { CheckResult } from '../../../client/check/types.ts';
import { readState, writeState } from '../../../client/mirror/state.ts';
import { addToMirror, advisoryLine } from '../../support/written-mirror.ts';

const cveId = (number: number) => `CVE-2030-${1000 + number}`;
const [ONE, TWO, THREE] = [cveId(1), cveId(2), cveId(3)];

function entry(ecosystem: string, name: string, fixed?: string, more = {}) {
  const events = [{ introduced: '0' }, ...(fixed ? [{ fixed }] : [])];
  return { package: { ecosystem, name }, ranges: [{ type: 'ECOSYSTEM', events }], ...more };
}

const spans = (...events: object[]) => ({ ranges: [{ type: 'ECOSYSTEM', events }] });

function advisory(id: string, affected: object | object[], more = {}) {
  return advisoryLine({ id, modified: '2030-01-01T00:00:00Z', affected: [affected].flat(), ...more });
}

function cve(id: string, [vendor, product, purl]: Array<string | null>, before: string, more = {}) {
  const range = { status: 'affected', from: '1.0', from_inclusive: true, to: before, to_inclusive: false };
  const ranges = [{ ...range, readable: true, raw: `>=1.0 <${before}` }];
  const statements = [{ source: 'cvelist', vendor, product, cpes: [], purl, default_status: null, ranges }];
  const affected = [{ vendor, product, versionRange: `>=1.0 <${before}`, statements }];
  const threat = { severity: 'HIGH', cvss: null, epss: null, kev: false, exploit: false, ransomware: false, gangs: [] };
  const record = { id, state: 'published', title: null, summary: 'A flaw.', sources: ['cvelist'], ...threat, affected };
  return { feed: 'cves', id, record: { ...record, ...more } };
}

async function mirrorOf(...lines: any[]) {
  const dir = mkdtempSync(join(tmpdir(), 'threatseal-packages-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  await addToMirror(dir, lines);
  function report(rows: Array<string | object>, distro?: string) {
    const blank = { vendor: null, product: '', version: null, cpe: null, purl: null, where: 'line 1' };
    const filled = rows.map((row) => ({ ...blank, ...(typeof row === 'string' ? { purl: `pkg:${row}` } : row) }));
    return checkInventory(dir, filled, undefined, { distro });
  }
  return {
    dir,
    report,
    result: async (row: string) => (await report([row])).results[0]!,
    verdicts: async (rows: Array<string | object>, distro?: string) =>
      (await report(rows, distro)).results.map(verdictOf),
  };
}

function verdictOf({ known, findings }: CheckResult) {
  const ids = findings.map(({ id, status }) => (status === 'unknown' ? `${id}?` : id));
  return known ? ids.join(' ') || 'clean' : 'not checked';
}

describe('a library', () => {
  test('at a bare Go commit is never cleared of a flaw that began in a release', async () => {
    const at = (year: number) => `0.0.0-${year}0101000000-0123456789ab`;
    const ranged = (introduced: string, fixed: string) =>
      entry('Go', 'acme.example/anvil', undefined, spans({ introduced }, { fixed }));
    const { verdicts } = await mirrorOf(
      advisory('GO-1', ranged('1.4.1', '1.20.0')),
      advisory('GO-2', ranged(at(2022), at(2023))),
    );
    const versions = [at(2021), at(2022), at(2024), '1.4.0', '1.3.1-0.20240101000000-0123456789ab'];
    expect(await verdicts(versions.map((version) => `golang/acme.example/anvil@v${version}`))).toEqual([
      'GO-1?',
      'GO-2 GO-1?',
      'GO-1?',
      'clean',
      'clean',
    ]);
  });

  test.each([
    ['PyPI', 'Anvil.Tools', '2.0', 'pypi/anvil_tools', '2.0rc1', '2.0.post1'],
    ['npm', '@acme/anvil', '2.0.0', 'npm/%40acme/anvil', '2.0.0-beta.10', '2.0.0+build'],
    ['Maven', 'com.acme:anvil', '2.0', 'maven/com.acme/anvil', '2.0-M1', '2.0.RELEASE'],
    [
      'Go',
      'github.com/Acme/anvil',
      '0.1.0',
      'golang/github.com/acme/anvil',
      'v0.0.0-20200101000000-0123456789ab',
      'v0.1.0',
    ],
    ['NuGet', 'Acme.Anvil', '2.0.0.1', 'nuget/acme.anvil', '2.0.0', '2.0.0.1'],
    ['RubyGems', 'anvil', '2.0.0', 'gem/anvil', '2.0.0.pre1', '2.0.0-x86_64-linux'],
    ['Packagist', 'acme/anvil', '2.0.0', 'composer/acme/anvil', 'v2.0.0-RC1', 'v2.0.0-p1'],
    ['crates.io', 'anvil_core', '0.10.0', 'cargo/anvil-core', '0.9.0', '0.10.0'],
  ])('of %s is found and ordered by the rules of that registry', async (ecosystem, name, fix, purl, earlier, later) => {
    const { verdicts } = await mirrorOf(advisory('GHSA-1', entry(ecosystem, name, fix)));
    const rows = [`${purl}@${earlier}`, `${purl}@${later}`, `${purl}-other@${earlier}`];
    expect(await verdicts(rows)).toEqual(['GHSA-1', 'clean', 'clean']);
  });

  test("has one finding for a flaw, with every advisory and the CVE's threat data", async () => {
    const threat = { kev: true, epss: { score: 0.9 }, gangs: ['akira'] };
    const { result } = await mirrorOf(
      cve(ONE, ['Globex', 'Ledger', null], '9', threat),
      advisory('GHSA-1', entry('PyPI', 'anvil', '2.0'), { aliases: [ONE] }),
      advisory('PYSEC-1', entry('PyPI', 'anvil', '2.1'), { aliases: [ONE] }),
      advisory('OSV-1', entry('PyPI', 'anvil', '2.0'), { aliases: ['GHSA-1'] }),
    );
    expect((await result('pypi/anvil@1.0')).findings).toMatchObject([
      { id: ONE, advisories: ['GHSA-1', 'OSV-1', 'PYSEC-1'], fixed_version: '2.1', ...threat },
    ]);
  });

  test('that is malware is said to be so before anything else, even without a version', async () => {
    const { verdicts } = await mirrorOf(
      cve(ONE, ['Globex', 'Ledger', null], '9', { kev: true, severity: 'CRITICAL' }),
      advisory('GHSA-1', entry('npm', 'anvil', '2.0.0'), { aliases: [ONE] }),
      advisory('MAL-1', entry('npm', 'anvil')),
    );
    expect(await verdicts(['npm/anvil@1.0.0', 'npm/anvil'])).toEqual([`MAL-1 ${ONE}`, 'MAL-1']);
  });

  test('without a release for a version is never clean', async () => {
    const { verdicts } = await mirrorOf(advisory('GHSA-1', entry('Packagist', 'acme/anvil', '2.0.0')));
    expect(await verdicts(['composer/acme/anvil', 'composer/acme/anvil@dev-main'])).toEqual(['not checked', 'GHSA-1?']);
  });

  test('is sent past a fix that a later range of another flaw holds', async () => {
    const twoLines = spans({ introduced: '0' }, { fixed: '1.5.0' }, { introduced: '2.0.0' }, { fixed: '2.2.0' });
    const { result } = await mirrorOf(
      advisory('GHSA-1', entry('npm', 'anvil', '2.0.0')),
      advisory('GHSA-2', entry('npm', 'anvil', undefined, twoLines)),
    );
    expect((await result('npm/anvil@1.0.0')).upgrade_to).toBe('2.2.0');
  });

  test('is cleared when a later segment withdraws or deletes its advisories', async () => {
    const ids = ['GHSA-1', 'GHSA-2', 'GHSA-3'];
    const { dir, verdicts } = await mirrorOf(...ids.map((id) => advisory(id, entry('npm', 'anvil'))));
    const withdrawn = advisory('GHSA-1', entry('npm', 'anvil'), { withdrawn: '2030-02-01T00:00:00Z' });
    await addToMirror(dir, [withdrawn, { feed: 'package-advisories', id: 'GHSA-2', record: null }]);
    expect(await verdicts(['npm/anvil@1.0.0'])).toEqual(['GHSA-3']);
  });

  test('in an ecosystem that the mirror lacks is not checked, and the message names the setting', async () => {
    const { report } = await mirrorOf(
      advisory('GHSA-1', entry('npm', 'anvil')),
      advisory('GHSA-2', [entry('npm', 'tongs'), entry('PyPI', 'tongs')]),
    );
    const { results, caveats } = await report(['pypi/anvil@1.0', 'pypi/tongs@1.0']);
    const message = expect.stringMatching(/PyPI are missing or incomplete.*PyPI in THREATSEAL_OSV_ECOSYSTEMS/);
    expect(results.map(verdictOf)).toEqual(['not checked', 'GHSA-2']);
    expect(results[0]!.note).toEqual(message);
    expect(caveats).toContainEqual({ code: 'ecosystem_missing', message });
  });

  test.each([
    ['ecosystem_missing', { ecosystems: [] }],
    ['source_incomplete', { sources: [{ name: 'osv', last_success_at: null }] }],
    ['source_stale', { sources: [{ name: 'osv', last_success_at: '2020-01-01T00:00:00.000Z' }] }],
  ])("gets no all-clear when the service's status shows %s", async (code, status) => {
    const { dir, report } = await mirrorOf(advisory('GHSA-1', entry('npm', 'anvil')));
    const state = readState(dir)!;
    writeState(dir, { ...state, copy: { ...state.copy!, ...status } });
    expect((await report(['npm/tongs@1.0.0'])).caveats!.map((caveat) => caveat.code)).toContain(code);
  });

  test('gains from CVE records only what no advisory decides, and nothing from a namesake', async () => {
    const names = ['Acme', 'Anvil', 'pkg:npm/anvil'];
    const { verdicts } = await mirrorOf(
      ...[ONE, TWO, THREE].map((id) => cve(id, names, '9')),
      cve(cveId(4), ['Globex', 'Tongs', null], '9'),
      advisory('GHSA-1', entry('npm', 'anvil', '1.5.0'), { aliases: [ONE] }),
      advisory('GHSA-2', entry('npm', 'anvil-server'), { aliases: [TWO] }),
    );
    expect(await verdicts(['npm/anvil@2.0.0', 'npm/tongs@2.0.0'])).toEqual([THREE, 'clean']);
  });
});

describe("a distribution's package", () => {
  const CURL = ['haxx', 'curl', null];
  const debian = () =>
    mirrorOf(
      cve(ONE, CURL, '8.4.0'),
      advisory(`DEBIAN-${ONE}`, [
        entry('Debian:11', 'curl', '7.74.0-1+deb11u9'),
        entry('Debian:12', 'curl', '7.88.1-10+deb12u4'),
      ]),
      advisory(TWO, entry('Debian:12', 'anvil')),
      advisory(THREE, entry('Debian:12', 'anvil', undefined, { ecosystem_specific: { urgency: 'unimportant' } })),
    );

  test('is decided by its release and source package, so a backport clears it', async () => {
    const { verdicts } = await debian();
    const rows = [
      'deb/debian/libcurl4@7.88.1-10+deb12u3?distro=debian-12&upstream=curl',
      'deb/debian/curl@7.88.1-10+deb12u4?distro=bookworm',
      'deb/debian/curl@7.74.0-1+deb11u9?distro=debian-11.7',
      'deb/debian/curl-tools@1:1.0-1?distro=debian-12&upstream=curl%407.88.1-10+deb12u3',
      'deb/debian/anvil@1.0-1?distro=debian-11',
    ];
    expect(await verdicts(rows)).toEqual([ONE, 'clean', 'clean', ONE, 'clean']);
  });

  test('has flaws with no fix yet, and the unimportant ones last', async () => {
    const { findings, upgrade_to } = await (await debian()).result('deb/debian/anvil@1.0-1?distro=debian-12');
    expect(upgrade_to).toBeNull();
    expect(findings).toMatchObject([
      { id: TWO, no_fix: true, unimportant: false },
      { id: THREE, no_fix: true, unimportant: true },
    ]);
  });

  test("takes its release from its neighbours' versions or from the option", async () => {
    const { verdicts } = await debian();
    const anvil = 'deb/debian/anvil@1.0-1';
    expect(await verdicts([anvil, 'deb/debian/curl@7.88.1-10+deb12u4'])).toEqual([`${TWO} ${THREE}`, 'clean']);
    expect(await verdicts([anvil], 'debian-12')).toEqual([`${TWO} ${THREE}`]);
    expect(await verdicts([anvil])).toEqual(['not checked']);
    await expect(verdicts([anvil], 'debian')).rejects.toThrow('names no release');
  });

  test("is recognised in an agent's list without purls, host by host", async () => {
    const { verdicts } = await debian();
    const rows = [
      { product: 'libcurl4:amd64', version: '7.88.1-10+deb12u3', hosts: ['web'] },
      { product: 'curl', version: '7.74.0-1+deb11u9', hosts: ['mail'] },
      { product: 'tongs', version: '1.0-1', hosts: ['web'] },
    ];
    expect(await verdicts(rows)).toEqual([ONE, 'clean', 'not checked']);
  });

  test.each(['debian-13', 'devuan-5'])("of %s, which is not covered, goes by upstream's versions", async (distro) => {
    const { findings } = await (await debian()).result(`deb/debian/curl@7.88.1-10?distro=${distro}`);
    expect(findings).toMatchObject([{ id: ONE, why: expect.stringContaining('backports were not seen') }]);
  });

  test("is in doubt for an upstream flaw that the release's advisories do not mention", async () => {
    const { verdicts } = await mirrorOf(
      cve(ONE, CURL, '8.4.0'),
      advisory(TWO, entry('Alpine:v3.18', 'curl', '8.1.0-r1')),
    );
    expect(await verdicts(['apk/alpine/curl@8.1.0-r0?distro=3.18.2'])).toEqual([`${TWO} ${ONE}?`]);
  });

  test("has upstream's flaws if its maker built it, and none if it only selects a version", async () => {
    const { verdicts } = await mirrorOf(cve(ONE, CURL, '8.4.0'), advisory(TWO, entry('Debian:12', 'anvil')));
    const rows = ['', '&upstream=curl', '&upstream=curl-defaults'].map(
      (more) => `deb/debian/curl@8.0.0-1?distro=debian-12${more}`,
    );
    expect(await verdicts(rows)).toEqual([ONE, `${ONE}?`, 'clean']);
  });

  test('is compared with its epoch, which is supplied when the file drops them all', async () => {
    const bulletin = entry('Red Hat:enterprise_linux:9::baseos', 'anvil-libs', '1:3.0.7-27.el9');
    const { verdicts } = await mirrorOf(advisory('RHSA-2030:1', bulletin, { related: [ONE] }));
    const at = (version: string) => `rpm/redhat/anvil-libs@${version}`;
    expect(await verdicts([at('3.0.7-24.el9'), at('3.0.7-27.el9')])).toEqual([ONE, 'clean']);
    expect(await verdicts([at('4.0-1.el9?epoch=0'), at('2.0-1.el9?epoch=2')])).toEqual([ONE, 'clean']);
  });

  test("from a list that names no vendor is of the release package's distribution", async () => {
    const { verdicts } = await mirrorOf(advisory('RLSA-2030:1', entry('Rocky Linux:9', 'anvil', '0:2.0-1.el9')));
    const anvil = 'rpm/anvil@1.0-1.el9';
    expect(await verdicts([anvil, 'rpm/rocky-release@9.3-1.el9'])).toEqual(['RLSA-2030:1', 'clean']);
    expect(await verdicts([anvil, 'rpm/oraclelinux-release@9.3-1.el9'])).toEqual(['not checked', 'not checked']);
  });

  test("is decided by its own module stream's fix", async () => {
    const fix = (id: string, version: string) =>
      advisory(id, entry('AlmaLinux:8', 'nodejs', `1:${version}.module_el8.7.0+1+ab`), { related: [ONE] });
    const { verdicts } = await mirrorOf(fix('ALSA-2030:1', '16.20.1-1'), fix('ALSA-2030:2', '18.16.1-1'));
    const rows = ['16.20.0-1', '16.20.1-1', '14.21.3-1'].map((one) => `rpm/alma/nodejs@1:${one}.module_el8.7.0+1+ab`);
    expect(await verdicts(rows)).toEqual([ONE, 'clean', `${ONE}?`]);
  });
});
