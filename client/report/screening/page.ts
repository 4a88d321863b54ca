import type { Mention, ScreenMatch, ScreenReport, ScreenResult } from '../../screen/types.ts';
import { renderPage, section } from '../html/frame.ts';
import { html, type Markup } from '../html/markup.ts';
import { someOf } from '../wording.ts';
import { HOW_TO_READ, headline, labelOf, searched, similarNames, withVerdict } from './wording.ts';

const MAX_SIMILAR = 10;

export function renderHtml(report: ScreenReport, list: string, warnings: string[]): string {
  const { results, caveats, notices } = report;
  const matchRows = (needsReview: boolean): Markup[] =>
    results.flatMap((result) =>
      result.matches.filter((match) => match.needs_review === needsReview).map((match) => matchRow(result, match)),
    );
  const similarRows = results
    .filter(({ similar }) => similar.length > 0)
    .map((result) => html`<tr>${organisation(result)}<td>${someOf(similarNames(result), MAX_SIMILAR)}</td></tr>`);
  const notFound = withVerdict(report, 'not_found').map(labelOf);
  const headings = ['Organisation', 'What the record says', 'Matched by'];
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
      tableSection('Named', 'The record has the same domain, or the same whole name.', headings, matchRows(false)),
      tableSection('Needs a look', 'These records may be about other organisations.', headings, matchRows(true)),
      tableSection(
        'Similar names',
        "Not matches: these only begin with the name, as a subsidiary's may.",
        ['Organisation', 'Names in the records'],
        similarRows,
      ),
      notFound.length > 0 && section('None found', notFound.join(' · '), []),
    ],
    notices,
  });
}

function tableSection(title: string, lead: string, headings: string[], rows: Markup[]): Markup | false {
  const table = html`<table>
    <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
    <tbody>${rows}</tbody>
  </table>`;
  return rows.length > 0 && section(title, lead, [table]);
}

function organisation(result: ScreenResult): Markup {
  return html`<td class="lead"><b>${labelOf(result)}</b>${result.name && result.domain && html`<small>${result.domain}</small>`}</td>`;
}

function matchRow(result: ScreenResult, match: ScreenMatch): Markup {
  return html`<tr>
    ${organisation(result)}
    <td>${match.statement}<small>${reference(match)}</small></td>
    <td>${match.basis} ${match.why && html`<span class="tag">needs a look</span><small>${match.why}</small>`}</td>
  </tr>`;
}

function reference({ id, url }: Mention): Markup | string {
  return url && /^https?:\/\//.test(url) ? html`<a href="${url}">${id}</a>` : id;
}
