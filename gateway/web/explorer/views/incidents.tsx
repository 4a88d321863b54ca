import { INCIDENT_FACETS } from '../../../../shared/contract/feeds/incidents/schema.ts';
import { orRefusal } from '../ask.ts';
import { MonthChart } from '../parts/charts.tsx';
import { ClaimTable, COUNTRY_BIAS, coverage } from '../parts/claims.tsx';
import { drawList, Facet, filterBars, SINCE } from '../parts/list.tsx';
import type { View } from '../view.ts';
import { ALLEGATION, CORROBORATION, countryName, label } from '../wording.ts';

const statusName = (status: string): string => (status === 'claim' ? "The gang's word alone" : 'Corroborated');

export const incidents: View = {
  path: '/incidents',
  route: 'listIncidents',
  draw: async ({ address, ask }) =>
    drawList({
      title: 'Ransomware claims',
      lead: `${ALLEGATION} ${CORROBORATION}`,
      address,
      filters: [{ name: 'q', label: 'Organisation or domain', example: 'example.com' }, SINCE],
      answer: await orRefusal(ask('listIncidents', { ...address.query, facets: INCIDENT_FACETS.join() })),
      noun: ['claim'],
      rows: ({ items }) => <ClaimTable claims={items} />,
      aside: ({ facets = {}, total }) => (
        <>
          <section>
            <h2>Claims per month</h2>
            <MonthChart counts={facets.month} />
          </section>
          <Facet title="Status" bars={filterBars(address, 'claim_status', facets.claim_status, statusName)} />
          <Facet title="Gang" bars={filterBars(address, 'gang', facets.gang)} />
          <Facet
            title="Country"
            note={`${coverage(facets.country, total)} ${COUNTRY_BIAS}`}
            bars={filterBars(address, 'country', facets.country, countryName)}
          />
          <Facet
            title="Sector"
            note={coverage(facets.sector, total)}
            bars={filterBars(address, 'sector', facets.sector, label)}
          />
        </>
      ),
    }),
};
