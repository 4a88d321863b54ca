import { readFileSync } from 'node:fs';
import type { Notice } from '../../../shared/contract/feeds/names.ts';
import { formatCount } from '../../../shared/text.ts';
import { html, type Markup } from './markup.ts';

interface Page {
  /** Such as "Screening". */
  kind: string;
  /** The file that the report is about. */
  subject: string;
  headline: string;
  lead: string;
  cautions: string[];
  figures: Figure[];
  sections: (Markup | false)[];
  guide?: Markup;
  notices: Notice[];
}

export type Figure = [label: string, amount: number, remark: string, alarms?: boolean];

/** One file with no script, which loads nothing. */
export function renderPage(page: Page): string {
  return html`<!doctype html>
    <html lang="en">
    ${head(`${page.kind} report: ${page.subject}`)}
    <body>
      <header>
        <p class="kicker">Threatseal ${page.kind.toLowerCase()} report</p>
        <h1>${page.headline}</h1>
        <p>${page.lead}</p>
        ${page.cautions.map((caution) => html`<p class="caution">${caution}</p>`)}
      </header>
      <main><dl class="figures">${page.figures.map(figure)}</dl>${page.sections}</main>
      <footer>${page.guide}${credits(page.notices)}</footer>
    </body>
    </html>\n`.markup;
}

export function section(title: string, lead: string, body: (Markup | false)[], style = ''): Markup {
  return html`<section class="${style}"><h2>${title}</h2><p>${lead}</p>${body}</section>`;
}

export interface Column<Row> {
  heading: string;
  cell: (row: Row) => Markup | string | null;
  style?: 'number' | 'version' | 'lead';
}

/** On a phone each row becomes a card, whose cells are labelled from `data-label`. */
export function table<Row>(columns: Column<Row>[], rows: Row[]): Markup {
  const cells = (row: Row): Markup[] =>
    columns.map(({ heading, cell, style }) => html`<td class="${style}" data-label="${heading}">${cell(row)}</td>`);
  return html`<table>
    <thead><tr>${columns.map(({ heading, style }) => html`<th scope="col" class="${style}">${heading}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => html`<tr>${cells(row)}</tr>\n`)}</tbody>
  </table>`;
}

function figure([label, amount, remark, alarms = false]: Figure): Markup {
  return html`<div><dt>${label}</dt><dd class="${alarms && amount > 0 && 'alarm'}">${formatCount(amount)}<small>${remark}</small></dd></div>`;
}

function head(title: string): Markup {
  return html`<head>
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      <meta name="referrer" content="no-referrer">
      <title>${title}</title>
      <style>${['style.css', 'media.css'].map(stylesheet)}</style>
    </head>`;
}

function stylesheet(name: string): Markup {
  return { markup: readFileSync(new URL(name, import.meta.url), 'utf8') };
}

function credits(notices: Notice[]): Markup | false {
  const credit = ({ source, licence, text, url }: Notice): Markup =>
    html`<li>${/^https?:\/\//.test(url) ? html`<a href="${url}">${source}</a>` : source} (${licence}): ${text}</li>`;
  return notices.length > 0 && html`<h2>Sources</h2><ul>${notices.map(credit)}</ul>`;
}
