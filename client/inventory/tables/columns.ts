import { refuse } from '../../../shared/errors.ts';
import { quote, type Reading } from '../reading.ts';
import { DETAILS, type Detail, detailColumn, FIELDS, type Field, meaningOf } from './headings.ts';

export type Columns = Partial<Record<Field | Detail, number>>;

/** Whether these headings are enough to name a product and its version. */
export function isHeader(headings: string[]): boolean {
  const fields = fieldsOf(headings);
  return fields.has('cpe') || fields.has('purl') || (fields.has('product') && fields.has('version'));
}

export function fieldsOf(headings: string[]): Set<Field> {
  return new Set(headings.flatMap((heading) => meaningOf(heading)?.field ?? []));
}

export function chooseColumns(headings: string[], where: string, reading: Reading): Columns {
  const columns: Columns = {};
  for (const field of FIELDS) {
    const [best, ...others] = candidatesFor(field, headings);
    if (!best) continue;
    const names = others.map(({ heading }) => quote(heading));
    if (others[0]?.rank === best.rank)
      refuse(`${where}: both ${quote(best.heading)} and ${names[0]} could be the ${field}. Rename or remove one.`);
    if (others.length > 0)
      reading.warnings.push(`${where}: the ${field} is read from ${quote(best.heading)}, not ${names.join(' or ')}.`);
    columns[field] = best.column;
  }
  for (const detail of DETAILS) {
    const column = detailColumn(detail, headings);
    if (column >= 0) columns[detail] = column;
  }
  if ((columns.vendor ?? columns.cpe ?? columns.purl ?? columns.format) === undefined)
    reading.warnings.push(`${where}: nothing is headed "vendor", so products are matched by name alone.`);
  if ((columns.version ?? columns.cpe ?? columns.purl) === undefined)
    reading.warnings.push(`${where}: nothing is headed "version", so no product can be cleared.`);
  return columns;
}

function candidatesFor(field: Field, headings: string[]): { heading: string; column: number; rank: number }[] {
  return headings
    .flatMap((heading, column) => {
      const meaning = meaningOf(heading);
      return meaning?.field === field ? [{ heading, column, rank: meaning.rank }] : [];
    })
    .sort((a, b) => a.rank - b.rank);
}
