import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Statement } from '../../../shared/contract/feeds/cves/schema.ts';
import { fixesIn } from '../../../shared/versions/fixed-versions.ts';
import { reconcile } from '../../../shared/versions/reconcile.ts';
import { decideVersion, isOnlyUnaffected } from '../../../shared/versions/verdict.ts';
import { formatVersionRange } from '../../../shared/versions/version-range.ts';
import { fixedAt, safe, stated, statementOf } from './statements.ts';

const fixedVersions = (statements) => fixesIn(reconcile(statements));

const verdicts = (statements: Statement[], ...versions: string[]) =>
  versions.map((version) => decideVersion(statements, version).status).join(' ');

const kernel = [
  stated([{ version: 'ab12'.repeat(10), lessThan: 'cd34'.repeat(10) }], 'unaffected'),
  stated(
    [
      safe('0', { lessThan: '5.4' }),
      safe('6.1.117', { lessThanOrEqual: '6.1.*' }),
      safe('6.13', { lessThanOrEqual: '*' }),
    ],
    'affected',
  ),
];

test('a default of affected holds between the patched branches', () => {
  expect(verdicts(kernel, '5.3', '6.1.116', '6.1.140', '6.2-rc1', '6.10', '6.14')).toBe(
    'unaffected affected unaffected affected affected unaffected',
  );
  expect(formatVersionRange(kernel)).toBe('>=5.4 <6.1.117 || >6.1.* <6.13');
  expect(fixedVersions(kernel)).toEqual(['6.1.117', '6.13']);
  expect(['6.1.3', '6.2'].map((version) => decideVersion(kernel, version).fixed)).toEqual(['6.1.117', '6.13']);
});

test('one source saying affected outweighs the others, and the verdict names it', () => {
  const nvd = stated(['< 2.1'], undefined, 'nvd');
  const verdict = decideVersion([stated(['< 2.0']), nvd, statementOf({ source: 'kev' })], '2.0');
  expect(verdict).toMatchObject({ status: 'affected', statement: nvd, range: nvd.ranges[0], fixed: '2.1' });
});

test('a fix that another source calls affected is not offered', () => {
  expect(decideVersion([stated(['< 2.0']), stated(['< 2.1'], undefined, 'nvd')], '1.0').fixed).toBe('2.1');
});

test('no default applies beside an unreadable range of the same source', () => {
  const garbage = { version: '3.1', lessThan: 'publication' };
  expect(verdicts([stated(['1.0.0', garbage], 'unaffected')], '1.0', '2.0')).toBe('affected unknown');
  expect(verdicts([stated(['1.0.0']), stated([garbage])], '2.0')).toBe('unknown');
  expect(verdicts([stated(['1.0.0'], undefined, 'nvd'), stated([garbage])], '2.0')).toBe('unaffected');
});

test('a source without affected versions calls nothing safe', () => {
  expect(verdicts([statementOf({ source: 'kev' }), stated([safe('2.0')])], '1.0')).toBe('unknown');
});

test('a version that cannot be ordered is decided only by name or by a statement on all versions', () => {
  expect(verdicts([stated(['< 2.0', 'qx3990'])], 'latest', '', 'QX3990')).toBe('unknown unknown affected');
  expect(verdicts([stated(['All'])], '')).toBe('affected');
});

test('ambiguous statements give unknown, not unaffected', () => {
  expect(verdicts([stated(['8.5, 9.0'])], '8.5.5.24', '8.6')).toBe('unknown unaffected');
  expect(verdicts([stated([{ version: '1.2', lessThanOrEqual: '1.2' }])], '1.1', '1.2', '1.3')).toBe(
    'unknown affected unaffected',
  );
  const distribution = stated([safe('0:8.7p1-38.el9', { lessThan: '*' })], 'affected');
  expect(verdicts([distribution], '9.4', '8.7p1-39.el9')).toBe('unknown unaffected');
});

test('a default of affected does not reach past the last bound', () => {
  expect(verdicts([stated(['<= 19.3'], 'affected')], '19.3', '19.4')).toBe('affected unaffected');
  expect(verdicts([stated([{ version: '8.3', lessThan: '8.3.14' }], 'affected')], '7.0', '8.3.14')).toBe(
    'affected unaffected',
  );
});

test('a fix is never the start of the next affected range', () => {
  expect(fixedVersions([stated(['< 2.0', '>= 2.0, < 2.3', '3.x'])])).toEqual(['2.3']);
  expect(fixedVersions([stated([{ version: 'n/a', lessThanOrEqual: '1.2', changes: fixedAt('1.3') }])])).toEqual([
    '1.3',
  ]);
  expect(fixedVersions([stated([safe('1.0'), '2.0'])])).toEqual([]);
});

test('a product is listed only as safe when nothing is left open', () => {
  const only = [stated([safe('All')]), stated([], 'unaffected')];
  const open = [stated([safe('2.0')], 'affected'), stated([safe('2.0')]), stated(['n/a'], 'unaffected'), stated([])];
  expect([...only, ...open].map(isOnlyUnaffected)).toEqual([true, true, false, false, false, false]);
});

/** Reads a `versionRange` as a caller would: split on ` || `, then on spaces. */
function holds(versionRange: string | null, version: string) {
  const meets = (limit: string) => {
    if (limit === '*') return true;
    const [, operator = '', bound = ''] = /^([<>=]+)(.+)$/.exec(limit)!;
    const [from, to] = [operator[0] === '<' ? null : bound, operator[0] === '>' ? null : bound];
    const inclusive = operator.includes('=');
    const range = { from, to, from_inclusive: inclusive, to_inclusive: inclusive, readable: true, raw: '' };
    return verdicts([statementOf({ ranges: [{ ...range, status: 'affected' }] })], version) === 'affected';
  };
  return versionRange?.split(' || ').some((term) => term.split(' ').every(meets)) ?? false;
}

test('versionRange holds exactly the affected versions, in any order of statements', () => {
  const versions = ['1', '1.0.0', '1.0.1', '1.1-rc1', '1.1', '1.1 SR2', '1.1.5', '2.0'];
  const bound = fc.constantFrom(null, '1.*', '1.0.*', '1.1.*', ...versions);
  const status = fc.constantFrom('affected', 'affected', 'unaffected', 'unknown');
  const readable = fc.nat(9).map((roll) => roll > 0);
  const ends = { from: bound, to: bound, from_inclusive: fc.boolean(), to_inclusive: fc.boolean() };
  const range = fc.record({ ...ends, status, readable, raw: fc.constant('') });
  const statement = fc.record({ default_status: fc.option(status), ranges: fc.array(range, { maxLength: 5 }) });
  const property = fc.property(fc.array(statement.map(statementOf), { maxLength: 3 }), (statements) => {
    const versionRange = formatVersionRange(statements);
    expect(formatVersionRange(statements.toReversed())).toBe(versionRange);
    for (const version of [...versions, '0.1', '1.0.7', '1.2', '3']) {
      expect(holds(versionRange, version)).toBe(verdicts(statements, version) === 'affected');
    }
  });
  fc.assert(property, { seed: 3, numRuns: 250 });
});
