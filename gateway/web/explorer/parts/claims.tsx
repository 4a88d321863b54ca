import type { JSX } from 'hono/jsx/jsx-runtime';
import { FACET_SIZE, type FacetCount } from '../../../../shared/contract/facets.ts';
import type { Incident } from '../../../../shared/contract/feeds/incidents/schema.ts';
import { counted, formatCount } from '../../../../shared/text.ts';
import { recordLink } from '../address.ts';
import { claimLink, noticeLink } from '../links.ts';
import { countryName, label } from '../wording.ts';
import { Day, Nothing } from './values.tsx';

/** `isBrief` leaves out the country and sector, for a narrow column. */
export function ClaimTable({ claims, isBrief }: { claims: Incident[]; isBrief?: boolean }): JSX.Element {
  if (claims.length === 0) return <Nothing>None in this catalogue.</Nothing>;
  return (
    <table class="rows roomy">
      <thead>
        <tr>
          <th scope="col">Alleged victim</th>
          <th scope="col">Status</th>
          <th scope="col">Gang</th>
          <th scope="col">Seen</th>
        </tr>
      </thead>
      <tbody>
        {claims.map((claim) => (
          <tr id={claim.id}>
            <td class="subject">
              <a class="name" href={claimLink(claim)}>
                {claim.victim}
              </a>{' '}
              {!isBrief && <Particulars claim={claim} />}
              {claim.caveat && <p class="doubt">{claim.caveat}</p>}
              {claim.corroborated_by.map(({ id, source, basis }) => (
                <p class="muted">
                  {`Evidence, by ${basis}: `}
                  <a href={noticeLink(id, source, (basis === 'domain' && claim.domain) || claim.victim)}>{id}</a>
                </p>
              ))}
            </td>
            <td>
              <span class="marks">
                <span class="badge medium">Allegation</span>
                {claim.claim_status === 'corroborated' && <span class="strong">Corroborated</span>}
              </span>
            </td>
            <td>
              <a href={recordLink('gangs', claim.gang)}>{claim.gang}</a>
            </td>
            <td class="muted">
              {claim.inferred.includes('discovered_at') && 'by '}
              <Day time={claim.discovered_at} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Particulars({ claim }: { claim: Incident }): JSX.Element {
  const { domain, victim, country, sector, inferred, sources } = claim;
  const known = [
    ['domain', domain !== victim.toLowerCase() && domain],
    ['country', country && countryName(country)],
    ['sector', sector && label(sector)],
  ] as const;
  const texts = known.flatMap(([field, text]) =>
    text ? [inferred.includes(field) ? `${text} (inferred)` : text] : [],
  );
  return <small>{[...texts, `via ${sources.join(', ')}`].join(' · ')}</small>;
}

/** Where trackers give no country, it comes from a domain such as `.de`, which leaves out the `.com` of the US. */
export const COUNTRY_BIAS = 'Some are inferred from domains, which undercounts the US.';

/** How many claims a chart covers. Most claims have no country or sector. */
export function coverage(counts: FacetCount[] = [], total: number): string {
  const known = formatCount(counts.reduce((sum, facet) => sum + facet.count, 0));
  return `Known for ${counts.length < FACET_SIZE ? known : `at least ${known}`} of ${counted(total, 'claim')}.`;
}
