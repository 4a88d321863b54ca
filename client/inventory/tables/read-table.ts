import { refuse } from '../../../shared/errors.ts';
import { addRow, asIdentifier } from '../add-row.ts';
import { quote, type Reading } from '../reading.ts';
import { tidy } from '../tidy.ts';
import { columnStarts, readAligned } from './aligned.ts';
import { fieldsOf, isHeader } from './columns.ts';
import { isRemark, readRows } from './read-rows.ts';
import { DELIMITERS, splitLine, splitTable } from './split-table.ts';

const LINES_SEARCHED = 100;

/** Reads delimited or aligned text with a header, or a plain list of CPEs and package URLs. */
export function readTable(text: string, reading: Reading): void {
  const lines = unwrapSingleColumn(text.split('\n'), isHeader);
  const declared = /^"?sep=(.)/iu.exec(text)?.[1];
  const delimiters = declared ? [declared, ...DELIMITERS] : DELIMITERS;
  for (const [at, line] of lines.slice(0, LINES_SEARCHED).entries()) {
    if (asIdentifier(bare(line))) {
      readIdentifiers(lines, reading);
      return;
    }
    const delimiter = delimiters.find((each) => isHeader(splitLine(line, each)));
    if (delimiter === undefined) continue;
    warnOfRowsAbove(lines.slice(0, at), delimiter, reading);
    readRows(splitTable(lines, at, delimiter), reading);
    return;
  }
  for (const [at, line] of lines.slice(0, LINES_SEARCHED).entries()) {
    const starts = columnStarts(line, lines[at + 1]);
    if (!starts) continue;
    readAligned(lines, at, starts, reading);
    return;
  }
  refuse(explainMissingHeader(lines.slice(0, LINES_SEARCHED), delimiters));
}

/** A spreadsheet that expects another separator puts each line into one cell, and saves it quoted or padded. */
export function unwrapSingleColumn(lines: string[], heads: (cells: string[]) => boolean): string[] {
  const isWrappedHeader = (line: string, outer: string): boolean => {
    const [first = line, ...rest] = splitLine(line, outer);
    if (first === line || rest.some(Boolean)) return false;
    return DELIMITERS.some((inner) => first.includes(inner) && heads(splitLine(first, inner)));
  };
  const start = lines.slice(0, 10);
  const outer = [';', ','].find((each) => start.some((line) => isWrappedHeader(line, each)));
  if (outer === undefined) return lines;
  return lines.map((line) => {
    const cells = splitLine(line, outer);
    return cells.length > 0 ? cells.slice(0, cells.findLastIndex(Boolean) + 1).join(outer) : line;
  });
}

/** A line without the quotes and empty cells that a spreadsheet puts around a single value. */
function bare(line: string): string {
  return tidy(line)
    .replace(/(?<![,; ])[,; ]+$/, '')
    .replace(/^"(.*)"$/, '$1');
}

function readIdentifiers(lines: string[], reading: Reading): void {
  for (const [at, line] of lines.map(bare).entries()) {
    const where = `line ${at + 1}`;
    const identifier = asIdentifier(line.replace(/ #.*/, ''));
    if (identifier && /[,; ]/.test((identifier.cpe ?? '').replace(/\\./g, '')))
      reading.problems.push(`${where}: ${quote(line)} is more than a CPE. Put one on each line, or add a header row.`);
    else if (identifier) addRow(identifier, where, reading);
    else if (line === '' || line.startsWith('#')) continue;
    else if (reading.rows.length === 0 || isRemark(line)) reading.warnings.push(`${where}: left out ${quote(line)}.`);
    else reading.problems.push(`${where}: ${quote(line)} is not a CPE or a package URL. Correct it, or remove it.`);
  }
}

/** Sorting a sheet can move its header below some data rows. Warn of those, but not of a title. */
function warnOfRowsAbove(lines: string[], delimiter: string, reading: Reading): void {
  for (const [at, line] of lines.entries()) {
    const cells = splitLine(line, delimiter).map(tidy).filter(Boolean);
    if (cells.length > 1 && !isRemark(cells[0] ?? ''))
      reading.warnings.push(`line ${at + 1}: left out ${quote(line)}, which is above the header.`);
  }
}

function explainMissingHeader(lines: string[], delimiters: string[]): string {
  for (const [at, line] of lines.entries()) {
    for (const delimiter of delimiters) {
      const cells = splitLine(line, delimiter);
      const fields = fieldsOf(cells);
      const missing = fields.has('product') ? 'version' : 'product';
      if (cells.length > 1 && fields.size > 0)
        return `line ${at + 1}: the header ${quote(line)} has no ${missing} column. Head one "${missing}".`;
    }
  }
  const at = lines.findIndex((line) => line.trim() !== '');
  return (
    `no header row was found; line ${at + 1} is ${quote(lines[at] ?? '')}. Begin with a row such as ` +
    '"vendor,product,version" or "cpe", and separate the columns by commas, semicolons or tabs.'
  );
}
