import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { explorerAudience } from '../../../../cli/stack/explorer-audience.ts';
import { createTurns } from '../../../../gateway/turns.ts';
import { termOf, toggleTerm } from '../../../../gateway/web/explorer/query-terms.ts';
import { spanOf } from '../../../../gateway/web/explorer/views/cve/speakers.ts';
import { readSettings } from '../../../../shared/server/process/settings.ts';

it.each([
  ['', 'kev:true'],
  ['a OR b', '(a OR b) kev:true'],
  ['(a OR kev:true) b', '(a OR kev:true) b kev:true'],
  ['NOT kev:true', 'NOT kev:true kev:true'],
  ['"kev:true"', '"kev:true" kev:true'],
  ['a KEV:true b', 'a b'],
  ['kev:true AND b', 'b'],
  ['a AND kev:true AND b', 'a AND b'],
])('turns the query "%s" into "%s" when its facet kev:true is chosen', (query, edited) => {
  expect(toggleTerm(query, 'kev:true').query).toBe(edited);
});

it('quotes a name that the query language would split', () => {
  expect(termOf('product', 'Kite "Pro" (x64)')).toBe('product:"Kite  Pro  (x64)"');
});

it('takes "through 7.2.7" and "before 7.2.8" to agree, and neither with "before 7.2.7"', () => {
  const span = (to: string, to_inclusive: boolean) => {
    const range = {
      status: 'affected',
      from: '7.2.0',
      from_inclusive: true,
      to,
      to_inclusive,
      readable: true,
      raw: '',
    } as const;
    return spanOf([
      { source: 'nvd', vendor: 'a', product: 'b', cpes: [], purl: null, default_status: null, ranges: [range] },
    ]);
  };
  expect(span('7.2.7', true)).toBe(span('7.2.8', false));
  expect(span('7.2.7', true)).not.toBe(span('7.2.7', false));
});

it.each([
  [{}, 'public'],
  [{ HOST: '::1', THREATSEAL_EXPLORER: ' ' }, 'public'],
  [{ HOST: '0.0.0.0' }, 'members'],
  [{ THREATSEAL_TRUST_PROXY: '1' }, 'members'],
  [{ THREATSEAL_PUBLIC_URL: 'https://intel.example' }, 'members'],
  [{ THREATSEAL_EXPLORER: 'off' }, 'off'],
])('under `up` with %j, makes the explorer %s', (env, audience) => {
  expect(explorerAudience(readSettings(env))).toBe(audience);
});

it('makes four pages at a time, and refuses a crowd that is too large to wait', async () => {
  const inTurn = createTurns(4, 200, 'Too many.');
  let [running, most] = [0, 0];
  async function page() {
    most = Math.max(most, ++running);
    await nextTurn();
    running--;
  }
  const outcomes = await Promise.allSettled(Array.from({ length: 210 }, () => inTurn(page)));
  expect([most, outcomes.filter(({ status }) => status === 'rejected').length]).toEqual([4, 6]);
});
