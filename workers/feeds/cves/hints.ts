import type { QueryNode } from '../../../shared/query/node.ts';
import type { Store } from '../../catalogue/store/collections.ts';
import { type Candidate, MAX_HINTS, missingSource, nearest, quote, withNearNames } from '../../query/hints.ts';
import type { CveIndex } from './search/cve-index.ts';
import type { Facet } from './search/facets/facet.ts';
import { filterTerms } from './search/names/read-name.ts';

type NameFilter = 'vendor' | 'product';

/** A term begins with its kind, such as `v:`. */
const KIND_LENGTH = 2;
/** Near names are looked for only among those with the same first letters, which keeps an empty answer quick. */
const SHARED_START = 2;

/** Why a query that matches nothing is likely a mistake. It is empty if each of its terms is sound. */
export async function explainEmpty(store: Store, index: CveIndex, query: QueryNode): Promise<string[]> {
  const hints = await Promise.all(wantedTerms(query).map((term) => explainTerm(store, index, term)));
  return [...new Set(hints.flat())].slice(0, MAX_HINTS);
}

/** A negated term that finds nothing cannot have emptied the list. */
function wantedTerms(node: QueryNode): QueryNode[] {
  if (node.type === 'not') return [];
  return 'parts' in node ? node.parts.flatMap(wantedTerms) : [node];
}

function explainTerm(store: Store, index: CveIndex, term: QueryNode): string[] | Promise<string[]> {
  if (term.type === 'name') return explainNames(index, term);
  const isUnused = (flag: string): boolean => !index.withFlag(flag).intersects(index.listed);
  const field = term.type === 'range' ? term.column : term.type === 'flag' ? term.flag : '';
  if (['kev:true', 'kev_added'].includes(field) && isUnused('kev:true'))
    return missingSource(store, 'Known exploitation', ['kev']);
  if (field === 'epss' && !index.columns.epss.values.some(Number.isFinite))
    return missingSource(store, 'EPSS', ['epss']);
  if (field === 'exploit:true' && isUnused(field))
    return missingSource(store, 'Most evidence of exploit code', ['exploitdb', 'metasploit']);
  if (field.startsWith('gang:') && isUnused(field)) return explainGang(store, index, field.slice('gang:'.length));
  return [];
}

async function explainGang(store: Store, index: CveIndex, slug: string): Promise<string[]> {
  const near = nearest(slug, candidates(index.facets.gang, '')).map(({ key }) => key);
  return [
    withNearNames(`No CVE is linked to the gang ${quote(slug)}.`, near),
    ...(await missingSource(store, 'Most of what is known of the CVEs that gangs use', ['vuln-matrix'])),
  ];
}

function explainNames(index: CveIndex, { vendor, product }: Partial<Record<NameFilter, string>>): string[] {
  if (isKnown(index, { vendor, product })) return [];
  const hints = [...explainName(index, 'vendor', vendor), ...explainName(index, 'product', product)];
  if (hints.length > 0 || !vendor || !product) return hints;
  return [
    `No record has the product ${quote(product)} under the vendor ${quote(vendor)}, though each name is known. /intel/products?q=… gives the vendors of a product.`,
  ];
}

function explainName(index: CveIndex, filter: NameFilter, name: string | undefined): string[] {
  if (name === undefined || isKnown(index, { [filter]: name })) return [];
  const problem = `No record has the ${filter} ${quote(name)}.`;
  const parts = name
    .split(/[,;|]| OR /)
    .map((part) => part.trim().replaceAll('"', ''))
    .filter(Boolean);
  if (parts.length > 1 && parts.slice(0, MAX_HINTS).some((part) => isKnown(index, { [filter]: part }))) {
    const list = parts.slice(0, MAX_HINTS).map((part) => (/^[\w.-]{1,80}$/.test(part) ? part : quote(part)));
    return [`${problem} "${filter}" takes one name; for any of several, use q=${filter}:${list.join(',')}`];
  }
  const other = filter === 'vendor' ? 'product' : 'vendor';
  const advice = isKnown(index, { [other]: name }) ? `${problem} There is a ${other} of that name.` : problem;
  return [withNearNames(advice, nearNames(index, filter, name))];
}

function isKnown(index: CveIndex, filter: Partial<Record<NameFilter, string>>): boolean {
  return index.names.findsListed(filter);
}

function nearNames(index: CveIndex, filter: NameFilter, name: string): string[] {
  const [term] = filterTerms(filter, name).split(' ');
  if (!term) return [];
  const facet = filter === 'vendor' ? index.names.vendors : index.names.products;
  // A value's key is its terms, of which the first is the name's own.
  const named = candidates(facet, term.slice(0, KIND_LENGTH + SHARED_START)).map((candidate) => ({
    ...candidate,
    key: candidate.key.split(' ', 1).join('').slice(KIND_LENGTH),
  }));
  return nearest(term.slice(KIND_LENGTH), named).flatMap(({ value }) => facet.labelOf(value) ?? []);
}

function candidates(facet: Facet, start: string): Array<Candidate & { value: number }> {
  const begins = facet.keys.beginsWith(start);
  const values: number[] = [];
  for (let value = 0; value < facet.keys.size; value++)
    if (begins(value) && facet.listedWith(value) > 0) values.push(value);
  return values.map((value) => ({ value, key: facet.keys.textOf(value), records: facet.listedWith(value) }));
}
