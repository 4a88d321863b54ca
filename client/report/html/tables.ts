import { shorten } from '../../../shared/text.ts';
import type { Finding } from '../../check/types.ts';
import type { Entry, Product } from '../summarise.ts';
import { advice, basis, count, likelihood, rating, severityName, VERDICT_NAMES } from '../wording.ts';
import { html, type Markup } from './markup.ts';

interface Column<Row> {
  heading: string;
  cell: (row: Row) => Markup | string | null;
  style?: 'number' | 'version' | 'lead';
}

const amount = (heading: string, of: (product: Product) => number): Column<Product> => ({
  heading,
  cell: (product) => (of(product) > 0 ? count(of(product)) : null),
  style: 'number',
});

const PRODUCT: Column<Product> = {
  heading: 'Product',
  cell: ({ result }) => html`<b>${result.product}</b> ${result.version}<small>${result.vendor}</small>`,
  style: 'lead',
};

const FINDING_COLUMNS: Column<Entry>[] = [
  {
    heading: 'Vulnerability',
    cell: ({ finding: { id, title } }) =>
      html`<a href="https://www.cve.org/CVERecord?id=${encodeURIComponent(id)}">${id}</a><small>${shorten(title ?? '', 120)}</small>`,
    style: 'lead',
  },
  {
    heading: 'Severity',
    cell: ({ finding }) => html`<span class="rating ${severityName(finding.severity)}">${rating(finding)}</span>`,
  },
  { heading: 'Threat', cell: ({ finding }) => threat(finding) },
  { heading: 'EPSS', cell: ({ finding }) => likelihood(finding), style: 'number' },
  {
    heading: 'Fixed in',
    cell: ({ finding }) => finding.fixed_version ?? html`<small>not stated</small>`,
    style: 'version',
  },
];

export function urgentTable(entries: Entry[]): Markup {
  return table([{ ...PRODUCT, cell: ({ product }) => PRODUCT.cell(product) }, ...FINDING_COLUMNS], entries);
}

export function findingsTable(product: Product): Markup {
  const verdict = ({ finding }: Entry): Markup => html`${finding.status}<small>${basis(finding)}</small>`;
  const entries = product.result.findings.map((finding) => ({ product, finding }));
  return table([...FINDING_COLUMNS, { heading: 'Verdict', cell: verdict }], entries);
}

export function productsTable(products: Product[]): Markup {
  return table(
    [
      PRODUCT,
      {
        heading: 'Verdict',
        cell: ({ verdict }) => html`<span class="tag ${verdict}">${VERDICT_NAMES[verdict]}</span>`,
      },
      amount('Findings', ({ affected }) => affected.length),
      amount('Exploited', ({ exploited }) => exploited),
      amount('Critical', ({ bySeverity }) => bySeverity.CRITICAL),
      amount('High', ({ bySeverity }) => bySeverity.HIGH),
      amount('Unknown', ({ undecided }) => undecided),
      { heading: 'Highest fix', cell: ({ highestFix }) => highestFix, style: 'version' },
    ],
    products,
  );
}

export function notesTable(products: Product[]): Markup {
  return table(
    [
      PRODUCT,
      { heading: 'Listed at', cell: ({ places }) => shorten(places.join(', '), 60) },
      { heading: 'Note', cell: ({ result }) => advice(result) },
    ],
    products,
  );
}

function threat({ kev, ransomware, exploit, gangs }: Finding): Markup | null {
  const signs = [kev && 'exploited', ransomware && 'ransomware', exploit && !kev && 'public exploit'].filter(Boolean);
  if (signs.length + gangs.length === 0) return null;
  return html`${signs.map((sign) => html`<span class="tag affected">${sign}</span> `)}<small>${gangs.join(', ')}</small>`;
}

/** On a phone each row becomes a card, whose cells are labelled from `data-label`. */
function table<Row>(columns: Column<Row>[], rows: Row[]): Markup {
  const cells = (row: Row): Markup[] =>
    columns.map(({ heading, cell, style }) => html`<td class="${style}" data-label="${heading}">${cell(row)}</td>`);
  return html`<table>
    <thead><tr>${columns.map(({ heading, style }) => html`<th scope="col" class="${style}">${heading}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => html`<tr>${cells(row)}</tr>\n`)}</tbody>
  </table>`;
}
