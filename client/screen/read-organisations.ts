import { basename } from 'node:path';
import { messageOf, refuse, ThreatsealError } from '../../shared/errors.ts';
import { decode } from '../inventory/decode.ts';
import { readBytes } from '../inventory/load-inventories.ts';
import { emptyReading, isWorkbook, quote } from '../inventory/reading.ts';
import { cellText, isRemark } from '../inventory/tables/read-rows.ts';
import { unwrapSingleColumn } from '../inventory/tables/read-table.ts';
import { DELIMITERS, splitLine, splitTable, type TableRow } from '../inventory/tables/split-table.ts';
import { tidy } from '../inventory/tidy.ts';
import { columnsFor, fieldsHeaded } from './headings.ts';
import { hostOf, hostsIn, isLegalForm, nameKey } from './names.ts';
import type { Organisation } from './types.ts';

const LINES_SEARCHED = 20;
const LONE_HEADING_ROWS = 4;
const MAX_WARNINGS = 10;
const NO_VALUE = /^(?:[-–—?=_:+* ]*|#?n\/a|none|null|unknown|tbd)$/i;
const BULLET = /^\s*(?:[-*•]|\d{1,4}[.)])\s+/;
const ADD_HEADER = 'Begin with a row such as "name,domain".';

export interface OrganisationList {
  /** In the order of the file. */
  organisations: Organisation[];
  /** What was left out or assumed. */
  warnings: string[];
}

/** Reads a table, a workbook, or a plain list of names and domains. `-` is standard input. */
export async function loadOrganisations(
  path: string,
  { encoding }: { encoding?: string | undefined } = {},
): Promise<OrganisationList> {
  const name = path === '-' ? 'standard input' : basename(path);
  const bytes = await readBytes(path, name).catch((cause) =>
    refuse(`Cannot read the list ${path}: ${messageOf(cause)}`),
  );
  const reading = emptyReading();
  const { warnings } = reading;
  try {
    const tables = isWorkbook(bytes)
      ? await readSheets(bytes, warnings)
      : [splitText(decode(bytes, reading, encoding))];
    const organisations = tables.flatMap((rows) => readRows(rows, warnings));
    if (organisations.length === 0) refuse('it lists no organisation.');
    const rest = warnings.splice(MAX_WARNINGS).length;
    if (rest > 0) warnings.push(`and ${rest} more.`);
    return { organisations, warnings: warnings.map((warning) => tidy(`${name}: ${warning}`)) };
  } catch (error) {
    if (error instanceof ThreatsealError) refuse(tidy(`${name}: ${error.message}`));
    throw error;
  }
}

/** The sheets that have a header, or the only one. */
async function readSheets(bytes: Buffer, warnings: string[]): Promise<TableRow[][]> {
  const { openWorkbook } = await import('../inventory/tables/workbook.ts');
  const sheets = (await openWorkbook(bytes)).filter(({ data }) => data.length > 0);
  return sheets.flatMap(({ sheet, data }) => {
    const rows = data.map((cells, at) => ({
      cells: cells.map((cell) => String(cell ?? '')),
      where: `${sheet}, row ${at + 1}`,
    }));
    if (sheets.length === 1 || findHeader(rows.map(({ cells }) => cells)) >= 0) return [rows];
    warnings.push(`left out the sheet ${quote(sheet)}, which has no "name" or "domain" heading.`);
    return [];
  });
}

function splitText(text: string): TableRow[] {
  if (/^\s*(?:\{|\[\s*[{"]|<[?!a-z])/i.test(text))
    refuse('this is JSON or XML. Save the list as CSV, .xlsx or one name on each line.');
  const lines = unwrapSingleColumn(text.replace(/^"?sep=.*/i, '').split('\n'), (cells) => fieldsHeaded(cells) === 2);
  const splits = DELIMITERS.flatMap((delimiter) =>
    lines.slice(0, LINES_SEARCHED).map((line, at) => ({ delimiter, at, cells: splitLine(line, delimiter) })),
  );
  const header = [2, 1].flatMap((fields) =>
    splits.filter(({ cells }) => cells.length > 1 && fieldsHeaded(cells) === fields),
  )[0];
  const loose = lines
    .slice(0, header?.at)
    .map((line, at) => ({ cells: splitLoosely(line.replace(BULLET, '')), where: `line ${at + 1}` }));
  if (!header) return loose;

  return [...loose, ...splitTable(lines, header.at, header.delimiter)];
}

/** Splits a line of a plain list. A comma before a space or a legal form belongs to the name, unless a domain follows. */
function splitLoosely(line: string): string[] {
  if (isRemark(line.trim())) return [line];
  const delimiter = DELIMITERS.findLast((each) => splitLine(line, each).length > 1) ?? ',';
  const split = splitLine(line, delimiter);
  const cells: string[] = [];
  for (const cell of split.length > 0 ? split : [line]) {
    const continues = delimiter === ',' && cell.trim() !== '' && (/^\s/.test(cell) || isLegalForm(cell));
    if (continues && cells.length > 0 && !hostOf(cell) && !hostOf(cells.at(-1) ?? ''))
      cells.push(`${cells.pop()},${cell}`);
    else cells.push(cell);
  }
  return cells.flatMap(splitOffDomain);
}

/** "Acme acme.com", "Acme - acme.com" and "Acme (acme.com)". */
function splitOffDomain(cell: string): string[] {
  const parts = cell.trim().split(/\s+/);
  const last = parts.pop()?.replace(/^[(<]|[)>]$/g, '') ?? '';
  // A capital shows a name, such as "Acme Co.Ltd".
  if (parts.length === 0 || last !== last.toLowerCase() || !hostOf(last)) return [cell];
  return [parts.join(' ').replace(/ ?[-–—:]$/, ''), last];
}

/** The row that heads both fields, else one of several cells that heads one, else a lone heading. -1 if there is none. */
function findHeader(rows: string[][]): number {
  const ranks = rows.slice(0, LINES_SEARCHED).map((cells, at) => {
    if (cells.filter(Boolean).length > 1) return 2 * fieldsHeaded(cells);
    // Further down, "Partner" is a company.
    return at < LONE_HEADING_ROWS ? fieldsHeaded(cells) : 0;
  });
  return ranks.some(Boolean) ? ranks.indexOf(Math.max(...ranks)) : -1;
}

function readRows(written: TableRow[], warnings: string[]): Organisation[] {
  const rows = written
    .map(({ cells, where }) => ({ where, cells: cells.map(cellText).map((cell) => (NO_VALUE.test(cell) ? '' : cell)) }))
    .filter(({ cells }) => cells.some(Boolean));
  const first = findHeader(rows.map(({ cells }) => cells));
  const header = rows[first];
  const leaveOut = ({ cells, where }: TableRow, why: string): [] => {
    warnings.push(`${where}: left out ${quote(cells.filter(Boolean).join(', '))}, which ${why}.`);
    return [];
  };
  for (const row of rows.slice(0, Math.max(first, 0)))
    if (!isRemark(row.cells.join(' '))) leaveOut(row, 'is above the header');
  const body = rows.slice(first + 1).filter(({ cells }) => cells.join() !== header?.cells.join());
  const read = header ? readerFor(header, body, warnings) : readUnheaded;
  return body.flatMap((row) => {
    const text = row.cells.filter(Boolean).join(' ');
    if (text.startsWith('# ') || (isTotalOrFooter(text) && hostsIn(text).length === 0))
      return leaveOut(row, 'is a remark');
    const { name, domain } = read(row);
    if (nameKey(name) === '' && hostsIn(domain).length === 0) return leaveOut(row, 'has no name or public domain');
    return [{ name: name || null, domain: domain || null }];
  });
}

/** "Total" and "Created Ltd" are companies. */
function isTotalOrFooter(text: string): boolean {
  return isRemark(text) && /[\d:#/]|^end of\b/i.test(text);
}

type RowReader = (row: TableRow) => { name: string; domain: string };

function readerFor({ cells: headings, where }: TableRow, body: TableRow[], warnings: string[]): RowReader {
  const [name, rival] = columnsFor('name', headings);
  if (name !== undefined && rival !== undefined)
    refuse(
      `${where}: both ${quote(headings[name] ?? '')} and ${quote(headings[rival] ?? '')} could be the name. Rename or remove one.`,
    );
  const domains = columnsFor('domain', headings);
  if (headings.length === 1) return readUnheaded;
  if (name === undefined)
    warnings.push(`${where}: nothing is headed "name", so claims that have no domain may be missed.`);
  if (domains.length === 0 && body.some(({ cells }) => cells.some((cell, at) => at !== name && hostOf(cell))))
    warnings.push(`${where}: nothing is headed "domain", so only names are searched.`);
  return ({ cells, where: place }) => {
    if (cells.slice(headings.length).some(Boolean))
      refuse(
        `${place}: ${quote(cells.join(', '))} has ${cells.length} cells, but the header has ${headings.length}. Put quotes around a name that holds the separator.`,
      );
    return { name: cells[name ?? -1] ?? '', domain: domains.flatMap((column) => cells[column] || []).join(' ') };
  };
}

function readUnheaded({ cells, where }: TableRow): ReturnType<RowReader> {
  const filled = cells.filter(Boolean);
  const names = filled.filter((cell) => !hostOf(cell));
  if (names.length > 1)
    refuse(`${where}: it is not clear which of ${quote(filled.join(' | '))} is the name. ${ADD_HEADER}`);
  return { name: names[0] ?? '', domain: filled.filter(hostOf).join(' ') };
}
