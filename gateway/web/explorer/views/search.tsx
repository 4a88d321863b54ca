import type { Child } from 'hono/jsx';
import type { List } from '../../../../shared/contract/envelope.ts';
import type { GangItem } from '../../../../shared/contract/feeds/gangs/schema.ts';
import { readCveId } from '../../../../shared/cve-id.ts';
import { ThreatsealError } from '../../../../shared/errors.ts';
import { letters } from '../../../../shared/names/fold.ts';
import { FIELD_NAMES } from '../../../../shared/query/fields.ts';
import { formatCount } from '../../../../shared/text.ts';
import { linkTo, type Query, recordLink } from '../address.ts';
import { type Ask, orRefusal } from '../ask.ts';
import { ClaimTable } from '../parts/claims.tsx';
import { CveTable, listCves } from '../parts/cve-table.tsx';
import { AdvisoryList, BreachList, PackageList } from '../parts/reports.tsx';
import { SearchBox } from '../parts/search-box.tsx';
import { Card } from '../parts/values.tsx';
import type { View } from '../view.ts';
import { ALLEGATION } from '../wording.ts';
import { GangTable } from './gangs.tsx';
import { ProductBars } from './products.tsx';

const QUERY_FIELD = new RegExp(`\\b(${FIELD_NAMES.join('|')})\\s*[:<>=]`, 'i');
const ADVISORY_ID = /^[a-z]\w+(-[\w:]+)+$/i;

/** One box for everything: an id goes to its record, a query to the CVE list, and words to every feed. */
export const search: View = {
  path: '/search',
  route: 'listCves',
  async draw({ address, ask }) {
    const { q } = address.query;
    if (!q) return { redirect: linkTo('') };
    const redirect = await findTarget(q, ask);
    if (redirect) return { redirect };
    const few = { q, limit: '5' };
    const byRisk = { q, sort: 'epss' };
    const [cves, products, gangs, claims, breaches, advisories, packages] = await Promise.all([
      orRefusal(listCves(ask, { ...byRisk, limit: '8' })),
      orRefusal(ask('listProducts', few)),
      orRefusal(ask('listGangs', { q, limit: '100' })),
      orRefusal(ask('listIncidents', few)),
      orRefusal(ask('listBreaches', few)),
      orRefusal(ask('listAdvisories', few)),
      orRefusal(ask('listPackageAdvisories', { name: q, limit: '5' })),
    ]);
    const main = [
      found('Gangs', '/gangs', { q }, gangs, ({ items }) => <GangTable gangs={namedFirst(items, q).slice(0, 5)} />),
      found('CVEs, likeliest to be exploited first', '/cves', byRisk, cves, (list) => <CveTable list={list} />),
      found('Ransomware claims', '/incidents', { q }, claims, ({ items }) => <ClaimTable claims={items} />, ALLEGATION),
      found('Breach notices', '/breaches', { q }, breaches, ({ items }) => <BreachList items={items} />),
    ].filter(Boolean);
    const side = [
      found('Products', '/products', { q }, products, ({ items }) => <ProductBars products={items} />),
      found('Advisories', '/advisories', { q }, advisories, ({ items }) => <AdvisoryList items={items} isBrief />),
      found('Packages', '/package-advisories', { name: q }, packages, ({ items }) => (
        <PackageList items={items} isBrief />
      )),
    ].filter(Boolean);
    const columns = [main, side].filter((cards) => cards.length > 0);
    const notes = cves instanceof ThreatsealError ? [`CVEs were not searched. ${cves.message}`] : (cves.hints ?? []);
    const content = (
      <>
        <SearchBox isLarge value={q} />
        {cves instanceof ThreatsealError && columns.length > 0 && <p class="note warn">{notes}</p>}
        {columns.length === 0 && <p class="empty">{['Nothing in this catalogue matches.', ...notes].join(' ')}</p>}
        <div class={columns.length > 1 ? 'split' : undefined}>
          {columns.map((cards) => (
            <div class="column">{cards}</div>
          ))}
        </div>
      </>
    );
    return { title: 'Search', content };
  },
};

async function findTarget(q: string, ask: Ask): Promise<string | null> {
  const cveId = readCveId(q);
  if (cveId) return recordLink('cves', cveId);
  if (QUERY_FIELD.test(q)) return linkTo('/cves', { q });
  if (!ADVISORY_ID.test(q)) return null;
  const [advisory, ofPackage] = await Promise.all([
    orRefusal(ask('getAdvisory', {}, q)),
    orRefusal(ask('getPackageAdvisory', {}, q)),
  ]);
  if ('id' in advisory) return recordLink('advisories', advisory.id);
  return 'id' in ofPackage ? recordLink('package-advisories', ofPackage.id) : null;
}

/** A gang also matches where only its profile mentions the words. */
function namedFirst(gangs: GangItem[], q: string): GangItem[] {
  const wanted = letters(q);
  const isNamed = ({ name, aliases }: GangItem): boolean =>
    [name, ...aliases].some((one) => letters(one).startsWith(wanted));
  return gangs.toSorted((a, b) => Number(isNamed(b)) - Number(isNamed(a)));
}

function found<Answer extends List<unknown>>(
  title: string,
  path: string,
  query: Query,
  answer: Answer | ThreatsealError,
  rows: (answer: Answer) => Child,
  note?: string,
): Child {
  if (answer instanceof ThreatsealError || answer.total === 0) return null;
  return (
    <Card title={title} note={note} more={[linkTo(path, query), `All ${formatCount(answer.total)}`]}>
      {rows(answer)}
    </Card>
  );
}
