import { formatCount } from '../../../shared/text.ts';
import type { Mention, ScreenMatch, ScreenReport, ScreenResult } from '../../screen/types.ts';
import { credits, head } from '../html/frame.ts';
import { html, type Markup } from '../html/markup.ts';
import { someOf } from '../wording.ts';
import { HOW_TO_READ, headline, labelOf, type Standing, searched, similarNames, withStanding } from './wording.ts';

const MAX_SIMILAR = 10;

/** One file with no script, which loads nothing. */
export function renderHtml(report: ScreenReport, list: string, warnings: string[]): string {
  const { results, caveats, notices } = report;
  const figure = (label: string, standing: Standing | null, remark: string): Markup => {
    const amount = (standing ? withStanding(report, standing) : results).length;
    return html`<div><dt>${label}</dt><dd class="${standing === 'named' && amount > 0 && 'alarm'}">${formatCount(amount)}<small>${remark}</small></dd></div>`;
  };
  const matchRows = (needsReview: boolean): Markup[] =>
    results.flatMap((result) =>
      result.matches.filter((match) => match.needs_review === needsReview).map((match) => matchRow(result, match)),
    );
  const similarRows = results
    .filter(({ similar }) => similar.length > 0)
    .map((result) => html`<tr>${organisation(result)}<td>${someOf(similarNames(result), MAX_SIMILAR)}</td></tr>`);
  const notFound = withStanding(report, 'not_found').map(labelOf);
  const headings = ['Organisation', 'What the record says', 'Matched by'];
  return html`<!doctype html>
    <html lang="en">
    ${head(`Screening report: ${list}`)}
    <body>
      <header>
        <p class="kicker">Threatseal screening report</p>
        <h1>${headline(report)}</h1>
        <p>${list}. ${searched(report)} ${HOW_TO_READ}</p>
        ${[...caveats.map(({ message }) => message), ...warnings].map((warning) => html`<p class="caution">${warning}</p>`)}
      </header>
      <main>
        <dl class="figures">
          ${figure('Organisations', null, 'in the list')}
          ${figure('Named', 'named', 'in a claim or a notice')}
          ${figure('Need a look', 'needs_review', 'may be another organisation')}
          ${figure('None found', 'not_found', 'not known to be safe')}
        </dl>
        ${section('Named', 'The record has the same domain, or the same whole name.', headings, matchRows(false))}
        ${section('Needs a look', 'These records may be about other organisations.', headings, matchRows(true))}
        ${section('Similar names', "Not matches: these only begin with the name, as a subsidiary's may.", ['Organisation', 'Names in the records'], similarRows)}
        ${notFound.length > 0 && html`<section><h2>None found</h2><p>${notFound.join(' · ')}</p></section>`}
      </main>
      <footer>${credits(notices)}</footer>
    </body>
    </html>\n`.markup;
}

function section(title: string, lead: string, headings: string[], rows: Markup[]): Markup | false {
  return (
    rows.length > 0 &&
    html`<section><h2>${title}</h2><p>${lead}</p><table>
      <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
      <tbody>${rows}</tbody>
    </table></section>`
  );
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
