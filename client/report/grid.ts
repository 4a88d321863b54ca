import { tidy } from '../inventory/tidy.ts';

const TONES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, magenta: 35 } as const;
export type Tone = keyof typeof TONES;

export interface Terminal {
  width: number;
  colour: boolean;
}

export interface Column<Row> {
  heading: string;
  text: (row: Row) => string;
  tone?: (row: Row) => Tone | undefined;
  right?: boolean;
  /** May be cut to this width. */
  least?: number;
  /** May be left out on a narrow terminal, the highest number first. */
  spare?: number;
}

const GAP = '  ';
const WIDE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u303f\u30fc\uff01-\uff60]/gu;

export function paint(text: string, tone: Tone | undefined, { colour }: Terminal): string {
  return colour && tone && text.trim() ? `\x1b[${TONES[tone]}m${text}\x1b[0m` : text;
}

/** Aligned lines that fit the terminal. Control characters in the cells never reach it. */
export function drawGrid<Row>(columns: Column<Row>[], rows: Row[], terminal: Terminal): string[] {
  const measured = columns.map((column) => {
    const cells = [column.heading, ...rows.map((row) => tidy(column.text(row)))];
    return { ...column, cells, width: cells.reduce((most, cell) => Math.max(most, widthOf(cell)), 0) };
  });
  const shown = fitColumns(measured, terminal.width);
  return [undefined, ...rows].map((row, line) =>
    shown
      .map(({ cells, width, right, tone }) => {
        const text = cut(cells[line] ?? '', width);
        const padding = ' '.repeat(width - widthOf(text));
        const painted = paint(text, row === undefined ? 'dim' : tone?.(row), terminal);
        return right ? padding + painted : painted + padding;
      })
      .join(GAP)
      .trimEnd(),
  );
}

export function wrap(text: string, width: number, indent = ''): string[] {
  const lines: string[] = [];
  for (const word of tidy(text).split(' ')) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && widthOf(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(cut(indent + word, width));
  }
  return lines;
}

function fitColumns<Sized extends { width: number; least?: number; spare?: number }>(
  columns: Sized[],
  room: number,
): Sized[] {
  const leastOf = ({ width, least }: Sized): number => Math.min(width, least ?? width);
  const total = (widths: number[]): number => widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length);
  const spare = Math.max(...columns.map((column) => column.spare ?? 0));
  if (spare > 0 && total(columns.map(leastOf)) > room)
    return fitColumns(
      columns.filter((column) => column.spare !== spare),
      room,
    );
  // Every column gets its least width; what is left goes round, a place at a time.
  const fitted = columns.map((column) => ({ ...column, width: leastOf(column), wanted: column.width }));
  for (let left = room - total(columns.map(leastOf)), turn = 0; left > 0 && turn < room * fitted.length; turn++) {
    const column = fitted[turn % fitted.length];
    if (!column || column.width === column.wanted) continue;
    column.width++;
    left--;
  }
  return fitted;
}

function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : [...text.replace(WIDE, '..').replace(/\p{Mn}/gu, '')].length;
}

function cut(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  const letters = [...text].slice(0, width - 1);
  while (widthOf(letters.join('')) >= width) letters.pop();
  return `${letters.join('').trimEnd()}…`;
}
