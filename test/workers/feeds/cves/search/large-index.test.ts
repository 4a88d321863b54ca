import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { parseQuery } from '../../../../../shared/query/parse.ts';
import { hashOf } from '../../../../../workers/catalogue/write/fact-documents.ts';
import { readCopy, saveCopy } from '../../../../../workers/feeds/cves/search/copy/index-copy.ts';
import { CveIndex } from '../../../../../workers/feeds/cves/search/cve-index.ts';
import type { CveSearch } from '../../../../../workers/feeds/cves/search/entry.ts';
import { findMatches } from '../../../../../workers/feeds/cves/search/evaluate.ts';
import { countFacets } from '../../../../../workers/feeds/cves/search/facets/count-facets.ts';
import { seededRandom } from '../../../../support/random.ts';

/** Enough for words and phrases to become common, at different times, and so be stored in another way. */
const RECORDS = 40_000;
const PIECES = ['denial of service', 'remote code execution', 'remote attackers', 'of', 'code', 'service', '|'];

const { random, pick, skewed } = seededRandom(1);
let index = new CveIndex();
const records = new Map<string, CveSearch>();
let newestFirst: Array<[string, CveSearch]>;

function write(number: number, seq: number) {
  const pieces = Array.from({ length: 6 }, () => (random() < 0.2 ? `re${skewed(3000)}` : pick(PIECES)));
  const search: CveSearch = {
    published: number % 50 === 0 ? null : Date.UTC(2020, 0, 1 + (number % 1000)),
    modified: null,
    cvss: pick([null, 0, 6.9, 7, 7.1, 10]),
    rejected: false,
    flags: [number % 1000 < 100 ? 'kev:true' : 'kev:false'],
    products: [[number % 2 ? 'Acme' : `Vendor${number % 400}`, 'Anvil']],
    spellings: [],
    // The last words are each record's own, and so get ever higher numbers.
    text: [...pieces, `first${number}`, `second${number}`, 'code'].join(' '),
  };
  const id = `CVE-2020-${100_000 + number}`;
  records.set(id, search);
  index.apply({ id, seq, hash: hashOf(String(seq)), search: JSON.stringify(search), overlay: null });
}

// The index is stored and read back halfway, so every test below also holds for a copy that has taken writes since.
beforeAll(async () => {
  for (let seq = 0; seq < RECORDS; seq++) write(seq, seq);
  const folder = mkdtempSync(join(tmpdir(), 'threatseal-index-'));
  await saveCopy(folder, { index, head: { seq: RECORDS, token: 'token' } });
  index = readCopy(folder).index;
  rmSync(folder, { recursive: true });
  for (let seq = RECORDS; seq < RECORDS * 1.2; seq++) write(Math.floor(random() * RECORDS), seq);
  index.names.settle();
  newestFirst = [...records].sort(
    ([a, one], [b, other]) => (other.published ?? 0) - (one.published ?? 0) || (a < b ? 1 : -1),
  );
});

const says = (needle: string) => (cve: CveSearch) => ` ${cve.text} `.includes(needle);
const phrases = [
  'denial of',
  'denial of service',
  'remote code execution',
  'remote attackers',
  'of service code',
  'service of',
  'of of of',
  'code re1',
  're2 denial of service',
  'denial of service remote code execution',
  'execution remote',
  'first39000 second39000',
  'first39000 second39000 code',
];

it.each<[string, (cve: CveSearch) => boolean]>([
  ...phrases.map((phrase): [string, ReturnType<typeof says>] => [`"${phrase}"`, says(` ${phrase} `)]),
  ['re*', says(' re')],
  ['re12*', says(' re12')],
  ['"denial of serv"*', says(' denial of serv')],
  ['"denial of service re"*', says(' denial of service re')],
  ['denial NOT attackers', (cve) => says(' denial ')(cve) && !says(' attackers ')(cve)],
  ['vendor:acme', ({ products }) => products[0]![0] === 'Acme'],
  ['vendor:vendor8', ({ products }) => products[0]![0] === 'Vendor8'],
  ['kev:true', ({ flags }) => flags.includes('kev:true')],
  ['cvss>7', ({ cvss }) => cvss !== null && cvss > 7],
  ['cvss<7', ({ cvss }) => cvss !== null && cvss < 7],
  ['cvss>0', ({ cvss }) => cvss !== null && cvss > 0],
  ['cvss<=0', ({ cvss }) => cvss === 0],
  ['published<2020-01-10', ({ published }) => published !== null && published < Date.UTC(2020, 0, 10)],
])('finds %s as a plain scan does, on the first, a middle and the last page', (q, holds) => {
  const expected = newestFirst.filter(([, cve]) => holds(cve)).map(([id]) => id);
  expect(expected.length).toBeGreaterThan(0);
  for (const offset of [0, expected.length >> 1, expected.length - 1]) {
    const page = index.page(findMatches(index, parseQuery(q, 0)), offset, 20);
    expect({ total: page.total, ids: page.records.map(({ id }) => id) }).toEqual({
      total: expected.length,
      ids: expected.slice(offset, offset + 20),
    });
  }
});

it.each(['NOT zzz', 'kev:false', 'kev:true', 'cvss>=7'])(
  'gives the largest vendors and the latest months of %s',
  (q) => {
    const matches = findMatches(index, parseQuery(q, 0));
    const { vendor, month } = countFacets(index, matches, ['vendor', 'month'], () => {});
    const totalWith = (term: string) => findMatches(index, parseQuery(`${q} ${term}`, 0)).size();
    const names = ['Acme', ...Array.from({ length: 200 }, (_, n) => `Vendor${2 * n}`)].sort();
    const vendors = names.map((value) => ({ value, count: totalWith(`vendor:${value}`) }));
    expect(vendor).toEqual(vendors.sort((a, b) => b.count - a.count).slice(0, 25));
    expect(month).toEqual(month!.map(({ value }) => ({ value, count: totalWith(`published:${value}`) })));
  },
);

it('counts a product as its filter does, whichever of a family and its member is indexed first', () => {
  for (const products of [
    ['Windows', 'Windows 10'],
    ['Windows 10', 'Windows'],
  ]) {
    const small = new CveIndex();
    for (const [seq, product] of products.entries()) {
      const search = JSON.stringify({ ...records.values().next().value, products: [['Microsoft', product]] });
      small.apply({ id: `CVE-2020-${1000 + seq}`, seq, hash: hashOf(product), search, overlay: null });
      small.names.settle();
    }
    expect(countFacets(small, small.listed, ['product'], () => {}).product).toEqual([
      { value: 'Windows', count: 2 },
      { value: 'Windows 10', count: 1 },
    ]);
  }
});

it('finds nothing for a phrase that no record has', () => {
  for (const q of ['"denial of zzz"', '"zzz of service"', '"denial of zzz"*', '"second39000 first39000"'])
    expect(findMatches(index, parseQuery(q, 0)).size()).toBe(0);
});

function stepsOf(q: string) {
  let steps = 0;
  findMatches(index, parseQuery(q, 0), (more) => {
    steps += more;
  });
  return steps;
}

it('reads few records for a phrase of common words that are never adjacent', () => {
  // Reading one record takes at least 20 steps, and most records have both words.
  expect(stepsOf('"service attackers"')).toBeLessThan(RECORDS);
});

it('refuses a search that spends its budget, and answers the same terms beside a filter', () => {
  const wordy = new CveIndex();
  const search = JSON.stringify({ ...records.values().next().value, text: `${'of the '.repeat(500)}sun` });
  for (let seq = 0; seq < 2000; seq++)
    wordy.apply({ id: `CVE-2020-${1000 + seq}`, seq, hash: hashOf(String(seq)), search, overlay: null });
  const costly = Array(30).fill('"the sun"').join(' ');
  expect(() => findMatches(wordy, parseQuery(costly, 0))).toThrow(
    expect.objectContaining({ code: 'query_too_expensive', message: expect.stringContaining('add a rarer word') }),
  );
  expect(findMatches(wordy, parseQuery(`${costly} id:CVE-2020-10*`, 0)).size()).toBe(100);
});
