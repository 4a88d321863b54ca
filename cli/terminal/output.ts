import { drawGrid } from '../../client/report/grid.ts';

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2));
}

/** Replaces control and direction characters, with which text from files or upstreams could rewrite the terminal. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, ' ');
}

export function printTable(header: string[], rows: string[][]): void {
  const columns = header.map((heading, at) => ({ heading, text: (row: string[]) => row[at] ?? '' }));
  for (const line of drawGrid(columns, rows, { width: Number.POSITIVE_INFINITY, colour: false })) console.log(line);
}
