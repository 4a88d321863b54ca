import type { ScreenMatch, ScreenReport, ScreenResult } from '../../screen/types.ts';
import { type Column, drawGrid, paint, type Terminal, wrap } from '../grid.ts';
import { someOf } from '../wording.ts';
import { HOW_TO_READ, headline, kindOf, labelOf, searched, similarNames, withVerdict } from './wording.ts';

const MAX_SIMILAR = 3;
const MAX_NOT_FOUND = 50;

interface Row {
  result: ScreenResult;
  match: ScreenMatch;
}

const COLUMNS: Column<Row>[] = [
  { heading: 'Organisation', text: ({ result }) => labelOf(result), minWidth: 12, tone: () => 'bold' },
  { heading: 'Date', text: ({ match }) => match.date?.slice(0, 10) ?? '', dropOrder: 1 },
  { heading: 'Record', text: ({ match }) => kindOf(match), minWidth: 14 },
  { heading: 'Named as', text: ({ match }) => match.named_as, minWidth: 14, dropOrder: 2 },
  { heading: 'Basis', text: ({ match }) => match.basis },
  { heading: 'Id', text: ({ match }) => match.id, tone: () => 'dim', dropOrder: 3 },
];

export function renderTable(report: ScreenReport, terminal: Terminal): string {
  const { width } = terminal;
  const rows = report.results.flatMap((result) => result.matches.map((match) => ({ result, match })));
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? ['', paint(title, 'bold', terminal), ...lines] : [];
  const grid = (some: Row[]): string[] => (some.length > 0 ? drawGrid(COLUMNS, some, terminal) : []);
  const unsure = rows.filter(({ match }) => match.needs_review);
  const remarks = rows.flatMap(({ result, match }) =>
    [match.why ?? [], match.caveat ?? []].flat().map((remark) => `${labelOf(result)}, ${kindOf(match)}: ${remark}`),
  );
  const similar = report.results
    .filter((result) => result.similar.length > 0)
    .map((result) => `${labelOf(result)}: ${someOf(similarNames(result), MAX_SIMILAR)}`);
  const notFound = withVerdict(report, 'not_found').map(labelOf);
  const paragraphs = (texts: string[]): string[] => [...new Set(texts)].flatMap((text) => wrap(text, width));
  return [
    ...wrap(headline(report), width).map((line) => paint(line, 'bold', terminal)),
    ...paragraphs(report.caveats.map(({ message }) => message)).map((line) => paint(line, 'yellow', terminal)),
    ...section('Named', grid(rows.filter(({ match }) => !match.needs_review))),
    ...section('Needs a look', grid(unsure)),
    ...section('Reasons for doubt', paragraphs(remarks)),
    ...section('Similar names, not matched', paragraphs(similar)),
    ...section('None found', notFound.length > 0 ? wrap(someOf(notFound, MAX_NOT_FOUND), width) : []),
    '',
    ...wrap(`${searched(report)} ${HOW_TO_READ}`, width).map((line) => paint(line, 'dim', terminal)),
    '',
  ].join('\n');
}
