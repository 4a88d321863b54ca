/** A spreadsheet's cell holds 32,767 characters, and keeping it text can add a few. */
export const MAX_CELL_LENGTH = 32_000;

/** The first line of a CSV file. Excel reads it as UTF-8 only if it has a byte-order mark. */
export function csvHeader(columns: string[]): string {
  return `\ufeff${columns.join()}\r\n`;
}

/** Where the list separator is a semicolon, Excel starts a new cell after each, and would run a formula there. */
export function escapeInnerFormulas(text: string): string {
  return text.replace(/;(?=[ "]*[=+\-@])/g, ";'");
}
