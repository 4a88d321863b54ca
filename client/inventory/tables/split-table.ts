import { CsvError } from 'csv-parse';
import { parse } from 'csv-parse/sync';
import { refuse } from '../../../shared/errors.ts';

export interface TableRow {
  cells: string[];
  where: string;
  line?: number;
}

export const DELIMITERS = [',', ';', '\t', '|'];
const LENIENT = { relax_quotes: true, relax_column_count: true, record_delimiter: '\n' };

/** The cells of one line, or none if a quote is left open. */
export function splitLine(line: string, delimiter: string): string[] {
  try {
    return parse(withoutPadding(line, delimiter), { ...LENIENT, delimiter })[0] ?? [];
  } catch (error) {
    if (error instanceof CsvError) return [];
    throw error;
  }
}

/** The rows from `lines[start]` on, each with the line on which it begins. */
export function splitTable(lines: string[], start: number, delimiter: string): TableRow[] {
  const text = withoutPadding(lines.slice(start).join('\n'), delimiter);
  let line = start + 1;
  const refuseOpenQuote = (): never =>
    refuse(`line ${line}: a quote (") is opened and not closed. Close it, and double any quote inside the cell.`);
  const take = (cells: string[]): TableRow => {
    const row = { cells, where: `line ${line}` };
    const broken = cells.filter((cell) => cell.includes('\n'));
    // The parser leaves the opening quote on a cell that ran on into the next rows.
    if (broken.some((cell) => cell.startsWith('"'))) refuseOpenQuote();
    line += broken.length > 0 ? broken.join('').split('\n').length : 1;
    return row;
  };
  try {
    return parse(text, { ...LENIENT, delimiter }).map(take);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // The rows before the fault give its line. Following them with `on_record` would slow every good file.
    const before = Number(error.records);
    if (before > 0) parse(text, { ...LENIENT, delimiter, to: before }).forEach(take);
    return refuseOpenQuote();
  }
}

/** People type `a, "b, c"`, where the space would stop the quotes from counting. */
function withoutPadding(text: string, delimiter: string): string {
  const edge = `\\u{${delimiter.codePointAt(0)?.toString(16)}}`;
  const quotedCell = new RegExp(`(?<=^|${edge})[ \\u00a0]*("[^"]*(?:""[^"]*)*")[ \\u00a0]*(?=$|${edge})`, 'gmu');
  return text.replace(quotedCell, '$1');
}
