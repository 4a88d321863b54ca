import type { JSX } from 'hono/jsx/jsx-runtime';
import type { FacetCount } from '../../../../shared/contract/facets.ts';
import type { GangItem } from '../../../../shared/contract/feeds/gangs/schema.ts';
import { formatCount } from '../../../../shared/text.ts';
import { linkTo, recordLink } from '../address.ts';
import { orRefusal } from '../ask.ts';
import { type Bar, Bars, MonthChart } from '../parts/charts.tsx';
import { ClaimTable, COUNTRY_BIAS, coverage } from '../parts/claims.tsx';
import { CveTable, listCves } from '../parts/cve-table.tsx';
import { drawList } from '../parts/list.tsx';
import { Card, Day, Folded, Tiles } from '../parts/values.tsx';
import { termOf } from '../query-terms.ts';
import type { View } from '../view.ts';
import { ALLEGATION, countryName, label } from '../wording.ts';

export const gangs: View = {
  path: '/gangs',
  route: 'listGangs',
  draw: async ({ address, ask }) =>
    drawList({
      title: 'Ransomware gangs',
      lead: "Most recently active first. A count is of the gang's own allegations, not of confirmed attacks.",
      address,
      filters: [{ name: 'q', label: 'Name or alias', example: 'lockbit' }],
      answer: await orRefusal(ask('listGangs', address.query)),
      noun: ['gang'],
      rows: ({ items }) => <GangTable gangs={items} />,
    }),
};

export const gang: View = {
  path: '/gangs/:id',
  route: 'getGang',
  list: ({ id }) => ({ route: 'listIncidents', query: { gang: id } }),
  async draw({ address, ask }) {
    const record = await ask('getGang', {}, address.id);
    const own = { gang: record.slug };
    const used = { q: termOf('gang', record.slug), sort: 'epss' };
    const [claims, cves] = await Promise.all([
      ask('listIncidents', { ...own, limit: '12', facets: 'month,country,sector' }),
      listCves(ask, { ...used, limit: '8', facets: 'product' }),
    ]);
    const { month, country, sector } = claims.facets ?? {};
    const barsOf = (name: string, counts: FacetCount[] = [], show: (value: string) => string): Bar[] =>
      counts.map((one) => ({
        ...one,
        name: show(one.value),
        href: linkTo('/incidents', { ...own, [name]: one.value }),
      }));
    const productBars = (cves.facets?.product ?? []).map((one) => ({
      ...one,
      name: one.value,
      href: linkTo('/cves', { q: `${used.q} ${termOf('product', one.value)}` }),
    }));
    const advisories = record.advisory_details.map(({ id, title }) => (
      <a href={recordLink('advisories', id)}>{title}</a>
    ));
    const content = (
      <>
        <Tiles
          of={[
            ['claims, all alleged', claims.total, linkTo('/incidents', own)],
            ['CVEs reported in use', cves.total, linkTo('/cves', used)],
            ['first claim seen', record.first_seen_at?.slice(0, 10) ?? 'None'],
            ['latest claim seen', record.last_seen_at?.slice(0, 10) ?? 'None'],
          ]}
        />
        <div class="split">
          <div class="column">
            {record.description && (
              <Card title="Profile">
                <p class="prose">{record.description}</p>
              </Card>
            )}
            {cves.total > 0 && (
              <Card
                title="CVEs that it is reported to use"
                more={[linkTo('/cves', used), `All ${formatCount(cves.total)}`]}
              >
                <CveTable list={cves} />
              </Card>
            )}
            <Card
              title="Latest claims"
              note={ALLEGATION}
              more={[linkTo('/incidents', own), `All ${formatCount(claims.total)}`]}
            >
              <ClaimTable claims={claims.items} />
            </Card>
          </div>
          <div class="column">
            {claims.total > 0 && (
              <>
                <Card title="Claims per month">
                  <MonthChart counts={month} />
                </Card>
                <Card title="Countries" note={`${coverage(country, claims.total)} ${COUNTRY_BIAS}`}>
                  <Bars of={barsOf('country', country, countryName)} />
                </Card>
                <Card title="Sectors" note={coverage(sector, claims.total)}>
                  <Bars of={barsOf('sector', sector, label)} />
                </Card>
              </>
            )}
            {productBars.length > 0 && (
              <Card title="Products that its CVEs affect">
                <Bars of={productBars} />
              </Card>
            )}
            {advisories.length > 0 && (
              <Card title="Advisories">
                <Folded class="links" shown={5} items={advisories} />
              </Card>
            )}
          </div>
        </div>
      </>
    );
    const aliases = record.aliases.length > 0 ? `, also known as ${record.aliases.join(', ')}` : '';
    return { title: record.name, lead: `Ransomware gang${aliases}`, content };
  },
};

export function GangTable({ gangs: items }: { gangs: GangItem[] }): JSX.Element {
  return (
    <table class="rows roomy">
      <thead>
        <tr>
          <th scope="col">Gang</th>
          <th scope="col" class="number">
            Claims
          </th>
          <th scope="col">First seen</th>
          <th scope="col">Last seen</th>
        </tr>
      </thead>
      <tbody>
        {items.map(({ slug, name, aliases, victim_count, first_seen_at, last_seen_at }) => (
          <tr>
            <td class="subject">
              <a class="name" href={recordLink('gangs', slug)}>
                {name}
              </a>{' '}
              <small>{aliases.slice(0, 4).join(', ')}</small>
            </td>
            <td class="number strong" data-label="Claims">
              {formatCount(victim_count)}
            </td>
            <td class="muted" data-label="From">
              <Day time={first_seen_at} />
            </td>
            <td class="muted" data-label="to">
              <Day time={last_seen_at} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
