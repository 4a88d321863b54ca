import { PACKAGE_FEED } from '../../../shared/contract/feeds/names.ts';
import type { Values } from '../../../shared/contract/routes.ts';
import type { Canonical } from '../../../shared/envelope/canonical.ts';
import { termsOf } from '../../catalogue/index-keys.ts';
import { findIdByTerm, listRecords } from '../../catalogue/read/list-records.ts';
import { getRecord, listData, pagingOf, type Queries, type QueryContext } from '../../query/route-query.ts';
import { explainEmpty } from './hints.ts';
import { ecosystemTerm, idTerm, LISTED, nameTerms, packageTerm } from './index-keys.ts';
import { countSince } from './timeline.ts';

type Filters = Values<'listPackageAdvisories'>;

export const packageAdvisoryQueries: Queries<'listPackageAdvisories' | 'getPackageAdvisory'> = {
  listPackageAdvisories: {
    async resolve(values, context, head) {
      const isBroad = !values.name && !values.cve;
      return (isBroad && (await listFromTimeline(values, context, head))) || listFromDatabase(values, context);
    },
  },
  getPackageAdvisory: {
    async resolve({ id = '' }, context) {
      const [exact] = await context.readFull(PACKAGE_FEED, [id]);
      if (exact?.text) return exact.text;
      return getRecord(context, PACKAGE_FEED, (await findIdByTerm(context.store, PACKAGE_FEED, idTerm(id))) ?? id);
    },
  },
};

/** Null if the timeline is not ready or is empty, or a record of the page has changed since. */
async function listFromTimeline(
  values: Filters,
  context: QueryContext,
  head: string | null,
): Promise<Canonical | null> {
  const entries = await context.packageTimeline(values.ecosystem?.map(ecosystemTerm) ?? [], head);
  if (!entries?.length) return null;
  const paging = pagingOf(values);
  const total = values.since ? countSince(entries, Date.parse(values.since)) : entries.length;
  const page = entries.slice(paging.offset, Math.min(total, paging.offset + paging.limit));
  const stored = await context.readItems(
    PACKAGE_FEED,
    page.map(({ id }) => id),
  );
  const items = stored.flatMap((found, place) => (found?.text && found.seq === page[place]?.seq ? [found.text] : []));
  return items.length === page.length ? listData(items, total, paging) : null;
}

async function listFromDatabase(values: Filters, { store }: QueryContext): Promise<Canonical> {
  const paging = pagingOf(values);
  const given = [termsOf('cve', values.cve ?? []), packageTerms(values)].filter((terms) => terms.length > 0);
  const selection = { anyOf: given.length > 0 ? given : [[LISTED]], since: values.since };
  const { items, total } = await listRecords(store, PACKAGE_FEED, selection, paging.offset, paging.limit);
  return listData(items, total, paging, { hints: total === 0 ? await explainEmpty(store, values) : undefined });
}

function packageTerms({ ecosystem, name }: Filters): string[] {
  if (!name) return ecosystem?.map(ecosystemTerm) ?? [];
  return ecosystem?.map((one) => packageTerm(one, name)) ?? nameTerms(name);
}
