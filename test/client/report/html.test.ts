import { selectAll } from 'css-select';
import type { AnyNode, Element } from 'domhandler';
import { textContent } from 'domutils';
import { parseDocument } from 'htmlparser2';
import { describe, expect, it } from 'vitest';
import type { CheckReport } from '../../../client/check/types.ts';
import { renderHtml } from '../../../client/report/html/page.ts';
import { finding, MIXED, report, result } from './examples.ts';

function open(of: CheckReport, inventory = 'list.csv', warnings: string[] = []) {
  const source = renderHtml(of, { inventory, checkedAt: new Date('2030-01-03T23:30:00Z'), warnings });
  const all = (selector: string) => selectAll<AnyNode, Element>(selector, parseDocument(source));
  return {
    source,
    all,
    texts: (selector: string) => all(selector).map((node) => textContent(node).replace(/\s+/g, ' ')),
  };
}

describe('the HTML report', () => {
  it('leads with the result, its dates and its warnings, and credits the sources', () => {
    const { texts } = open(MIXED, 'list.csv', ['The mirror is old.']);
    expect(texts('h1')).toEqual(['2 of 5 products are affected']);
    expect(texts('header p').slice(1)).toEqual([
      'list.csv, checked on 3 January 2030 against 1,234 vulnerability records as of 2 January 2030.',
      'The mirror is old.',
    ]);
    expect(texts('footer li')).toContain('kev (CC0-1.0): From an example catalogue.');
    expect(texts('details td a')).toEqual(['CVE-2030-0003', 'CVE-2030-0001', 'CVE-2030-0002', 'CVE-2030-0004']);
  });

  it('draws bars to scale, and describes them in words', () => {
    const { all, texts } = open(MIXED);
    expect(all('rect:not(.track)').map(({ attribs }) => [attribs.class, attribs.x, attribs.width])).toEqual([
      ['critical', '0.00%', '50.00%'],
      ['high', '50.00%', '50.00%'],
      ['medium', '0.00%', '50.00%'],
    ]);
    expect(texts('svg desc')).toEqual(['Anvil: 1 critical, 1 high. Forge: 1 medium.']);
  });

  it('gives no all-clear while a product could not be checked', () => {
    expect(open(report(result('A'), result('B', [], { known: false }))).texts('h1')).toEqual([
      'Nothing confirmed, but 1 of 2 products could not be cleared',
    ]);
  });

  it('shows markup in any name as text, has no script and loads nothing', () => {
    const odd = '"><img src=x>&amp;';
    const findings = [finding(odd, { title: odd, gangs: [odd], fixed_version: odd, source: odd })];
    const notices = [{ source: odd, licence: odd, text: odd, url: 'javascript:void 0' }];
    const page = open({ ...report(result(odd, findings, { vendor: odd, version: odd, note: odd })), notices }, odd, [
      odd,
    ]);
    expect(page.all('script, link, img, [src], a:not([href^="https://"])')).toEqual([]);
    expect(page.source).not.toMatch(/url\(|@import/);
    expect(page.texts('td b')).toContain(odd);
  });
});
