import canonicalize from 'canonicalize';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { recordText } from '../../../workers/catalogue/write/record-text.ts';

const { record } = fc.letrec((tie) => ({
  record: fc.dictionary(fc.constantFrom('a', 'b', 'B', 'a_b', 'aB', 'z9', '9', '10', '-1'), tie('value')),
  value: fc.oneof(
    { maxDepth: 3 },
    fc.string({ unit: 'binary' }),
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.constantFrom(null, true, false),
    fc.array(tie('value')),
    tie('record'),
  ),
}));

it('gives the bytes of RFC 8785', () => {
  fc.assert(
    fc.property(record, (value) => void expect(recordText(value as object)).toBe(canonicalize(value))),
    { seed: 1, numRuns: 500 },
  );
});

it('treats undefined as JSON does', () => {
  expect(recordText({ a: undefined, b: [undefined, 1], c: undefined })).toBe('{"b":[null,1]}');
});

it('replaces lone surrogates, and drops onion and magnet links', () => {
  const text = 'half \ud83d at http://abcdefghijklmnop.onion/x or magnet:?xt=urn:btih:0, not the .onion domain';
  expect(JSON.parse(recordText({ list: [{ text }] })).list[0].text).toBe(
    'half \ufffd at [link removed] or [link removed] not the .onion domain',
  );
});
