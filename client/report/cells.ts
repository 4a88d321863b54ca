import { stringify } from 'csv-stringify/sync';
import { csvHeader, escapeInnerFormulas } from '../../shared/spreadsheet.ts';
import { tidy } from '../inventory/tidy.ts';

export type Cells = Record<string, string | number | boolean | null | undefined>;

const FORMULA = /^[=+\-@＝＋－＠]/;
const NUMBER_OR_DATE =
  /^(?:[\d\s.,:/%$€£()+-]|(?<=\d)e(?=[\d+-])|(?<=\d ?)[ap]m?$|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}(?![a-z]))+$/i;

/** A CSV file for a spreadsheet, a line at a time. */
export function* csvLines(columns: string[], rows: Iterable<Cells>): Generator<string> {
  yield csvHeader(columns);
  for (const row of rows) {
    const cells = asCells(row);
    yield stringify([columns.map((column) => cells[column])], { record_delimiter: 'windows' });
  }
}

export function asCells(values: Cells): Cells {
  for (const [column, value] of Object.entries(values)) {
    if (typeof value === 'string') values[column] = asText(value);
    if (typeof value === 'boolean') values[column] = value ? 'yes' : 'no';
  }
  return values;
}

/** An apostrophe keeps a spreadsheet from running a cell, or from making a number or a date of it. */
function asText(value: string): string {
  const text = escapeInnerFormulas(tidy(value));
  return FORMULA.test(text) || (/\d/.test(text) && text.length < 40 && NUMBER_OR_DATE.test(text)) ? `'${text}` : text;
}
