import type { JSX } from 'hono/jsx/jsx-runtime';
import type { CveItem, ProductItem } from '../../../../shared/contract/feeds/cves/schema.ts';
import { indexTerms, queryTerms } from '../../../../shared/names/products/terms.ts';
import { formatCount, sortedUnique } from '../../../../shared/text.ts';
import { linkTo, type Query } from '../address.ts';
import { type Ask, orRefusal } from '../ask.ts';
import { productLink } from '../links.ts';
import { Bars, MonthChart } from '../parts/charts.tsx';
import { CveTable, listCves } from '../parts/cve-table.tsx';
import { drawList, Results } from '../parts/list.tsx';
import { Card, Folded, Tiles } from '../parts/values.tsx';
import { termOf } from '../query-terms.ts';
import type { View } from '../view.ts';
import { productName } from '../wording.ts';

export const products: View = {
  path: '/products',
  route: 'listProducts',
  draw: async ({ address, ask }) =>
    drawList({
      title: 'Products',
      lead: 'By their number of CVEs.',
      address,
      filters: [{ name: 'q', label: 'Vendor or product', example: 'exchange server' }],
      answer: await orRefusal(ask('listProducts', address.query)),
      noun: ['product'],
      rows: ({ items }) => <ProductBars products={items} />,
    }),
};

export const product: View = {
  path: '/product',
  route: 'listCves',
  async draw({ address, ask }) {
    const { vendor, product: name } = address.query;
    if (!name) return { redirect: vendor ? linkTo('/cves', { vendor }) : linkTo('/products') };
    const filter = { vendor, product: name };
    const exploitedFilter = { ...filter, q: 'kev:true' };
    const [all, exploited] = await Promise.all([
      listCves(ask, { ...address.query, facets: 'month,severity,patch,cwe' }),
      listCves(ask, { ...exploitedFilter, limit: '5' }),
    ]);
    const spellings = await readSpellings(ask, filter, [exploited.items, all.items]);
    const { month, severity, patch, cwe = [] } = all.facets ?? {};
    const narrowed = (q: string): string => linkTo('/cves', { ...filter, q });
    const content = (
      <>
        <Tiles
          of={[
            ['CVEs', all.total, linkTo('/cves', filter)],
            ['exploited', exploited.total, linkTo('/cves', exploitedFilter)],
            [
              'critical',
              severity?.find(({ value }) => value === 'CRITICAL')?.count ?? 0,
              narrowed('severity:critical'),
            ],
            [
              'with a known fix',
              patch?.find(({ value }) => value === 'available')?.count ?? 0,
              narrowed('patch:available'),
            ],
          ]}
        />
        <div class="split">
          <div class="column">
            {exploited.total > 0 && (
              <Card title="Exploited" more={[linkTo('/cves', exploitedFilter), `All ${formatCount(exploited.total)}`]}>
                <CveTable list={exploited} />
              </Card>
            )}
            <Results address={address} list={all} noun={['CVE']}>
              <CveTable list={all} sort={address.query.sort} />
            </Results>
          </div>
          <div class="column">
            <Card title="CVEs per month">
              <MonthChart counts={month} link={(value) => narrowed(`published:${value}`)} />
            </Card>
            {spellings.length > 0 && (
              <Card title="Spellings" note="As the sources write it in a few of its records.">
                <Folded class="links" shown={8} items={spellings} />
              </Card>
            )}
            {cwe.length > 0 && (
              <Card title="Weaknesses">
                <Bars of={cwe.map((one) => ({ ...one, name: one.value, href: narrowed(termOf('cwe', one.value)) }))} />
              </Card>
            )}
          </div>
        </div>
      </>
    );
    return { title: productName({ vendor: vendor ?? null, product: name }), content };
  },
};

/** Only a full record has the sources' spellings, so they are gathered from the two ends of each list. */
async function readSpellings(ask: Ask, filter: Query, lists: CveItem[][]): Promise<string[]> {
  const ids = sortedUnique(lists.flatMap((items) => [...items.slice(0, 1), ...items.slice(-1)]).map(({ id }) => id));
  const records = await Promise.all(ids.map((id) => ask('getCve', {}, id)));
  const wanted = queryTerms(filter);
  const statements = records
    .flatMap(({ affected }) => affected)
    .filter((entry) => indexTerms(entry).some((term) => wanted.includes(term)))
    .flatMap((entry) => entry.statements);
  return sortedUnique(statements.map((one) => [one.vendor, one.product].filter(Boolean).join(' / ')));
}

export function ProductBars({ products: items }: { products: ProductItem[] }): JSX.Element {
  const bars = items.map((item) => ({ name: productName(item), count: item.cve_count, href: productLink(item) }));
  return <Bars of={bars} shown={bars.length} />;
}
