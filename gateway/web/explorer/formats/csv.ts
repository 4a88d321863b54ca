import { stringify } from 'csv-stringify/sync';
import type { List } from '../../../../shared/contract/envelope.ts';
import { MAX_PAGE_SIZE } from '../../../../shared/contract/parameters.ts';
import type { QueryRouteName } from '../../../../shared/contract/routes.ts';
import { csvHeader, escapeInnerFormulas, MAX_CELL_LENGTH } from '../../../../shared/spreadsheet.ts';
import { shorten } from '../../../../shared/text.ts';
import type { Ask, Call } from '../ask.ts';

const MAX_PAGES = 10;

/** The fields of each list's items that become columns. */
const COLUMNS: Partial<Record<QueryRouteName, string>> = {
  listCves: `id severity cvss.score epss.score kev kev_added_at exploit ransomware published_at modified_at title
    nicknames summary affected`,
  listProducts: 'vendor product cve_count',
  listGangs: 'slug name aliases victim_count first_seen_at last_seen_at',
  listIncidents:
    'id claim_status caveat victim gang domain country sector discovered_at corroborated_by inferred sources',
  listBreaches: `id source organization domain country disclosed_at occurred_at records_affected data_classes verified
    spam_list fabricated url`,
  listNews: 'id published_at publisher title cves url',
  listAdvisories: 'id published_at publisher severity title cves gangs url',
  listPackageAdvisories: 'id published_at severity malicious cves summary affected url',
  listEvents: 'at feed id type from to',
};

/** The fields of a nested value that are written, in this order. */
const NESTED_FIELDS = ['id', 'vendor', 'product', 'ecosystem', 'name', 'versionRange'];

export function hasTable({ route }: Call): boolean {
  return route in COLUMNS;
}

/** The list's first thousand records. */
export async function writeCsv(list: Call, ask: Ask): Promise<{ text: string; rows: number; total: number }> {
  const columns = COLUMNS[list.route]?.split(/\s+/) ?? [];
  const table = { text: csvHeader(columns), rows: 0, total: 0 };
  for (let page = 1; page === 1 || (page <= MAX_PAGES && table.rows < table.total); page++) {
    const query = { ...list.query, facets: undefined, page: String(page), limit: String(MAX_PAGE_SIZE) };
    const { items, total } = (await ask(list.route, query)) as List<object>;
    table.text += stringify(items, {
      columns,
      record_delimiter: 'windows',
      escape_formulas: true,
      cast: { boolean: (value) => (value ? 'yes' : 'no'), string: toCell, object: (value) => toCell(flatten(value)) },
    });
    table.rows += items.length;
    table.total = total;
  }
  return table;
}

function flatten(value: unknown): string {
  if (Array.isArray(value)) return value.map(flatten).join(' | ');
  if (typeof value !== 'object' || value === null) return String(value);
  return NESTED_FIELDS.flatMap((field) => Reflect.get(value, field) ?? []).join(' ');
}

function toCell(text: string): string {
  const line = shorten(text, MAX_CELL_LENGTH).replace(/[\s\p{Cc}]+/gu, ' ');
  return escapeInnerFormulas(line.trim());
}
