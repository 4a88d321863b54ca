import type { Mention, ScreenMatch, ScreenReport, ScreenResult } from '../../screen/types.ts';
import { type Column, renderPage, section, table } from '../html/frame.ts';
import { html, type Markup } from '../html/markup.ts';
import { someOf } from '../wording.ts';
import { HOW_TO_READ, headline, labelOf, searched, similarNames, withVerdict } from './wording.ts';

const MAX_SIMILAR = 10;

const MATCH_COLUMNS: Column<{ result: ScreenResult; match: ScreenMatch }>[] = [
  { heading: 'Organisation', cell: ({ result }) => organisation(result), style: 'lead' },
  { heading: 'What the record says', cell: ({ match }) => html`${match.statement}<small>${reference(match)}</small>` },
  {
    heading: 'Matched by',
    cell: ({ match: { basis, why } }) =>
      html`${basis} ${why && html`<span class="tag">needs a look</span><small>${why}</small>`}`,
  },
];

const SIMILAR_COLUMNS: Column<ScreenResult>[] = [
  { heading: 'Organisation', cell: organisation, style: 'lead' },
  { heading: 'Names in the records', cell: (result) => someOf(similarNames(result), MAX_SIMILAR) },
];

export function renderHtml(report: ScreenReport, list: string, warnings: string[]): string {
  const { results, caveats, notices } = report;
  const matched = results.flatMap((result) => result.matches.map((match) => ({ result, match })));
  const sure = matched.filter(({ match }) => !match.needs_review);
  const unsure = matched.filter(({ match }) => match.needs_review);
  const similar = results.filter((result) => result.similar.length > 0);
  const notFound = withVerdict(report, 'not_found').map(labelOf);
  return renderPage({
    kind: 'Screening',
    subject: list,
    headline: headline(report),
    lead: `${list}. ${searched(report)} ${HOW_TO_READ}`,
    cautions: [...caveats.map(({ message }) => message), ...warnings],
    figures: [
      ['Organisations', results.length, 'in the list'],
      ['Named', withVerdict(report, 'named').length, 'in a claim or a notice', true],
      ['Need a look', withVerdict(report, 'needs_review').length, 'may be another organisation'],
      ['None found', notFound.length, 'not known to be safe'],
    ],
    sections: [
      sure.length > 0 &&
        section('Named', 'The record has the same domain, or the same whole name.', [table(MATCH_COLUMNS, sure)]),
      unsure.length > 0 &&
        section('Needs a look', 'These records may be about other organisations.', [table(MATCH_COLUMNS, unsure)]),
      similar.length > 0 &&
        section('Similar names', "Not matches: these only begin with the name, as a subsidiary's may.", [
          table(SIMILAR_COLUMNS, similar),
        ]),
      notFound.length > 0 && section('None found', notFound.join(' · '), []),
    ],
    notices,
  });
}

function organisation(result: ScreenResult): Markup {
  return html`<b>${labelOf(result)}</b>${result.name && result.domain && html`<small>${result.domain}</small>`}`;
}

function reference({ id, url }: Mention): Markup | string {
  return url && /^https?:\/\//.test(url) ? html`<a href="${url}">${id}</a>` : id;
}
