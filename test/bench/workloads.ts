import { BASE_PATH } from '../../shared/contract/routes.ts';
import { words } from '../../shared/names/fold.ts';
import type { Store } from '../../workers/catalogue/store/collections.ts';
import { seededRandom } from '../support/random.ts';

const CVES = `${BASE_PATH}/intel/cves`;
const SAMPLED_RECORDS = 20_000;
export const REPEATED_REQUESTS = 1000;
export const DISTINCT_REQUESTS = 100_000;
export const SEVERITIES = ['CRITICAL', 'HIGH', 'MEDIUM', 'LOW'];

const list = (query: Record<string, string>) => `${CVES}?${new URLSearchParams(query)}`;
const search = (...queries: string[]) => queries.map((q) => list({ q }));

/** An even sample of the catalogue: every id, and the first product of some records. */
export async function sampleCatalogue({ records }: Store) {
  const ids = (await records.find({ _id: /^cves\// }, { projection: { _id: 1 }, hint: '_id_' }).toArray()).map(
    ({ _id }) => _id,
  );
  const step = Math.ceil(ids.length / SAMPLED_RECORDS);
  const chosen = records.find({ _id: { $in: ids.filter((_, n) => n % step === 0) } }, { projection: { item: 1 } });
  const products: Array<{ vendor: string; product: string }> = (await chosen.toArray())
    .map(({ item }) => JSON.parse(item!).affected[0])
    .filter((entry) => entry?.vendor && entry.product.length < 100 && words(entry.product).length > 0);
  return { ids: ids.map((key) => key.slice('cves/'.length)), products };
}

type Sample = Awaited<ReturnType<typeof sampleCatalogue>>;

/** 45% id lookups, 45% vendor and product lists, 10% filtered pages. A product is asked for as often as it has CVEs. */
export function mixedRequests({ ids, products }: Sample, count: number) {
  const { pick } = seededRandom(count);
  const since = () => `${pick([2010, 2015, 2020, 2024])}-0${pick([1, 4, 7])}-01`;
  const filters: Array<() => Record<string, string>> = [
    () => ({ severity: pick(SEVERITIES) }),
    () => ({ severity: pick(SEVERITIES), since: since() }),
    () => ({ since: since() }),
    () => ({ kev: 'true' }),
    () => ({ exploit: 'true' }),
  ];
  return Array.from({ length: count }, (_, n) => {
    if (n % 10 === 9) return list({ ...pick(filters)(), page: String(pick([1, 2, 3, 4, 5])) });
    if ((n + Math.floor(n / 10)) % 2 === 0) return `${CVES}/${pick(ids)}`;
    const { vendor, product } = pick(products);
    return list({ vendor, product });
  });
}

/** The requests of each shape of query. The deep page is page 5,000 at 400,000 records, and as far down in fewer. */
export function shapedRequests({ ids }: Sample) {
  const { pick } = seededRandom(0);
  const deepPage = Math.ceil(ids.length / 80);
  return {
    'id lookup': Array.from({ length: 10_000 }, () => `${CVES}/${pick(ids)}`),
    'two common words': search('remote attackers', 'arbitrary code', 'allows vulnerability'),
    NOT: search('NOT remote', 'vulnerability NOT severity:high', 'attackers NOT overflow NOT kev:true'),
    'OR across fields': search(
      'vendor:microsoft OR severity:critical OR overflow',
      'kev:true OR cvss>=9 OR injection',
      'epss>=0.5 OR exploit:true OR cwe:CWE-79',
    ),
    'deep page': [0, 1, 2].map((more) => list({ page: String(deepPage + more) })),
    'common phrase': search('"remote attackers"', '"denial of service"', '"execute arbitrary code"'),
    'short prefix': search('re*', 'in*', 'co*'),
  };
}

export type Shape = keyof ReturnType<typeof shapedRequests>;
