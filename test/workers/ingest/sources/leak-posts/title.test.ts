import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readSector } from '../../../../../workers/ingest/sources/leak-posts/sectors.ts';
import { readTitle } from '../../../../../workers/ingest/sources/leak-posts/title.ts';

const ONION = `${'a2'.repeat(28)}.onion`;

test.each([
  'Larkspur - HACKED AND MORE THEN 200GB DATA LEAKED',
  'Larkspur was hacked. A lot of data was stolen.',
  'Larkspur refused to protect its customers',
  'Larkspur Full Data Leak',
  'Larkspur database for sale',
  'Larkspur. Part 2.',
  'Larkspur - FOR SALE',
  'Larkspur | Freight Carriers Since 1945',
  'Larkspur (Data will be given tomorrow)',
  'Larkspur (office.local)',
  'Larkspur (unrelated.example)',
  'Larkspur &lt;Updated&gt;',
  '[EVIDENCE PACK 3]Larkspur',
  'LEAKED! Larkspur',
  'Security breach of Larkspur network',
  'Second part of Larkspur',
  'Larkspur first batch of files',
  'Update for Larkspur',
  'Protected: Larkspur',
  'Statement on Larkspur: what happened',
  'Public appeal to the Larkspur management',
  'Larkspur - Announcement',
  'Larkspur Breach',
  'Larkspur (TIME IS OVER)',
  'Larkspur (Last chance)',
  'Larkspur Final Warning',
  'Larkspur (You have 9 days)',
  'Larkspur you are invited to talk',
  'Larkspur reported to the regulator',
  'Larkspur 2 million customer records',
  'New leaks from Larkspur',
  '<b>Larkspur®</b><script>alert(1)</script>',
  `Larkspur http://${ONION}/files magnet:?xt=urn:btih:00 https://files.example/all.zip boss@mail.example`,
])('only the name is kept of %j', (title) => {
  expect(readTitle(title)).toEqual({ victim: 'Larkspur', domain: null, country: null });
});

test.each([
  'Larkspur Leak Detection',
  'LS Data',
  'Larkspur Sales',
  'Larkspur.Inc',
  'Hotel Larkspur (Lyon)',
  'Finch | Wren | Lark, P.A.',
  'State of Avalon - Department of Roads',
  'Our Lady of the Larks',
  'Our Weekly Lark',
  'Avalon Daily News',
  'Lark Press',
  'WE Lark',
  'Lark Publishing',
  'First Data',
  'Welcome Home',
  'The Last Chance Ranch',
  'Larks As You Are',
  'Breach Candy Larks',
  '7 Larks News',
  'L???k?',
  'L*r****r',
  'larkspurfrei.d...',
])('%j stays as it is', (title) => {
  expect(readTitle(title)).toEqual({ victim: title, domain: null, country: null });
});

test.each([
  ['https://www.Larkspur.example/en/', 'larkspur.example', 'larkspur.example', null],
  ['larkspur.example | SOLD', 'larkspur.example', 'larkspur.example', null],
  ['LARKSPUR.EXAMPLE FILES PART1 PUBLISHED', 'larkspur.example', 'larkspur.example', null],
  ['larkspur.example\\$4.1M\\United Kingdom\\91GB\\&lt;1% DISCLOSED', 'larkspur.example', 'larkspur.example', 'GB'],
  ['Larkspur Freight <www.larkspur.example>', 'Larkspur Freight', 'larkspur.example', null],
  ['Larkspur Freight (Japan)', 'Larkspur Freight', null, 'JP'],
  ['Larkspur Freight Lines (LFL)', 'Larkspur Freight Lines', null, null],
  ['Finch &amp;amp;amp; Wren', 'Finch & Wren', null, null],
  ['LÃ¤rche Bau', 'Lärche Bau', null, null],
  ['[Redacted] Freight', '*** Freight', null, null],
  ['https://www.zoominfo.com/c/larkspur-freight/123', 'larkspur freight', null, null],
])('%j names %s', (title, victim, domain, country) => {
  expect(readTitle(title)).toEqual({ victim, domain, country });
});

test.each([' ', 'https://', '[IMPORTANT ANNOUNCEMENT!]', 'Contact us', 'Soon we publish more', `http://${ONION}/`])(
  '%j names no victim',
  (title) => expect(readTitle(title)).toBeNull(),
);

test.each([
  'For Press',
  'Our next post',
  '5 Breaking News',
  'New Leak On Hold',
  'HOW TO PAY?',
  'Announcement 3-12',
  'Important Update',
  'Temporary Leak Page #77x',
  'Protected: Name is hidden',
  'Looking for coders',
  'Does anybody read this?',
])('the announcement %j makes no record', (title) => expect(readTitle(title)).toBeNull());

test("a gang's own name is no victim, but a firm's name may start with it", () => {
  const victimOf = (title: string) => readTitle(title, ['nightowl', 'Night Owl'])?.victim ?? null;
  const own = ['NIGHTOWL', 'Night Owl 2.0', 'NightOwl News', "Nightowl's new locker", 'The Night Owl team speaks'];
  expect(own.map(victimOf)).toEqual(own.map(() => null));
  const firms = ['Night Owl Bakery', 'Night', 'nightowl.example'];
  expect(firms.map(victimOf)).toEqual(firms);
});

test('no mix of pieces leaves markup or a link in a name', () => {
  const piece = fc.constantFrom(
    'Lark',
    ' ',
    ' - ',
    '<',
    '&gt;',
    '(',
    ')',
    '[',
    '\\',
    '<i>',
    ONION,
    ' https://a.example/b',
  );
  const isClean = (pieces: string[]) => !/[<>]|:\/\/|\.onion/.test(readTitle(pieces.join(''))?.victim ?? '');
  fc.assert(fc.property(fc.array(piece), isClean), { seed: 1, numRuns: 1000 });
});

test("the trackers' sector labels share one vocabulary", () => {
  const labels = ['Public Sector', 'Government & Defense', 'Energy and Utilities', 'Business Services, Technology'];
  expect(labels.map(readSector)).toEqual(['government', 'government', 'energy', 'professional-services']);
  expect(['Not Found', 'Other', ''].map(readSector)).toEqual([null, null, null]);
});
