import { expect, test } from 'vitest';
import { createLineParser } from '../../../client/mirror/indexes/parse-lines.ts';

const affected = [{ product: 'Örnek ],"cvss":' }];
const encode = (record: unknown) => Buffer.from(JSON.stringify({ feed: 'cves', id: 'CVE-2030-0001', record }));

test('a line is parsed as JSON.parse would, whatever the order and depth of its members', () => {
  const parse = createLineParser();
  for (const record of [
    { advisories: [], affected, cvss: null },
    { advisories: [',"affected":['], affected: [], cvss: null },
    { advisories: [], affected, cwes: [], cvss: null },
    { advisories: [], cvss: null, affected },
    { advisories: [], affected: [{ ranges: [], cvss: 1 }], cvss: null },
    { inner: { id: 1, affected, cvss: null }, affected: [], cvss: null },
    { inner: { id: 1, affected, cvss: null } },
    null,
  ])
    expect(parse(encode(record))).toStrictEqual(JSON.parse(encode(record).toString()));
});

test('consecutive lines with the same entries share them', () => {
  const parse = createLineParser();
  const [first, second]: any[] = [1, 2].map((cvss) => parse(encode({ advisories: [], affected, cvss })).record);
  expect(second).toEqual({ advisories: [], affected, cvss: 2 });
  expect(second.affected).toBe(first.affected);
});
