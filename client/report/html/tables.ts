import { formatCount, shorten } from '../../../shared/text.ts';
import type { Finding, IgnoredFinding } from '../../check/types.ts';
import type { Entry, Product, Summary } from '../summarise.ts';
import {
  advice,
  basis,
  fixOf,
  likelihood,
  linkTo,
  otherSpellings,
  placesOf,
  rating,
  readAs,
  remedy,
  severityName,
  someOf,
  VERDICT_NAMES,
  whyIgnored,
} from '../wording.ts';
import { type Column, table } from './frame.ts';
import { html, type Markup } from './markup.ts';

const amount = (heading: string, of: (product: Product) => number): Column<Product> => ({
  heading,
  cell: (product) => (of(product) > 0 ? formatCount(of(product)) : null),
  style: 'number',
});

const PRODUCT: Column<Product> = {
  heading: 'Product',
  cell: (product) => {
    const { result } = product;
    const [read, others] = [readAs(result), someOf(otherSpellings(product), 3)];
    return html`<b>${result.product}</b> ${result.version}<small>${read ? `read as ${read}` : result.vendor}</small>
      ${others && html`<small>also listed as ${others}</small>`}`;
  },
  style: 'lead',
};

const MOVE_TO: Column<Product> = {
  heading: 'Move to',
  cell: (product) => {
    const unfixed = product.result.upgrade_to ? product.affected.filter(({ no_fix }) => no_fix).length : 0;
    if (product.affected.length === 0) return null;
    return html`${remedy(product) ? html`<b>${remedy(product)}</b>` : html`<small>not stated</small>`}
      ${unfixed > 0 && html`<small>${formatCount(unfixed)} with no fix yet</small>`}`;
  },
  style: 'version',
};

/** Hosts if the inventory has them, else files if there are several. */
function whereColumns(summary: Summary): Column<Product>[] {
  if (summary.products.some(({ hosts }) => hosts.length > 0))
    return [{ heading: 'Hosts', cell: ({ hosts }) => someOf(hosts, 3), style: 'version' }];
  return summary.hasSeveralFiles
    ? [{ heading: 'Listed at', cell: (product) => someOf(placesOf(product, summary), 2) }]
    : [];
}

const ofEntry = (column: Column<Product>): Column<Entry> => ({
  ...column,
  cell: ({ product }) => column.cell(product),
});

const FINDING_COLUMNS: Column<Entry>[] = [
  {
    heading: 'Vulnerability',
    cell: ({ finding }) =>
      html`<a href="${linkTo(finding)}">${finding.id}</a><small>${shorten(finding.title ?? '', 120)}</small>`,
    style: 'lead',
  },
  {
    heading: 'Severity',
    cell: ({ finding }) => html`<span class="rating ${severityName(finding.severity)}">${rating(finding)}</span>`,
  },
  { heading: 'Threat', cell: ({ finding }) => threat(finding) },
];

export function urgentTable(entries: Entry[], summary: Summary): Markup {
  return table([ofEntry(PRODUCT), ...FINDING_COLUMNS, ...[MOVE_TO, ...whereColumns(summary)].map(ofEntry)], entries);
}

export function doubtsTable(entries: Entry[], summary: Summary): Markup {
  const why: Column<Entry> = { heading: 'Why unknown', cell: ({ finding }) => html`<small>${finding.why}</small>` };
  return table([ofEntry(PRODUCT), ...FINDING_COLUMNS.slice(0, 2), why, ...whereColumns(summary).map(ofEntry)], entries);
}

export function ignoredTable(entries: Entry<IgnoredFinding>[], summary: Summary): Markup {
  const why: Column<Entry<IgnoredFinding>> = {
    heading: 'Reason',
    cell: ({ finding }) => whyIgnored(finding.ignored_by),
  };
  return table([ofEntry(PRODUCT), ...FINDING_COLUMNS, why, ...whereColumns(summary).map(ofEntry)], entries);
}

export function findingsTable(entries: Entry[]): Markup {
  return table(
    [
      ...FINDING_COLUMNS,
      { heading: 'EPSS', cell: ({ finding }) => likelihood(finding), style: 'number' },
      {
        heading: 'Fixed in',
        cell: ({ finding }) => fixOf(finding) ?? html`<small>not stated</small>`,
        style: 'version',
      },
      {
        heading: 'Verdict',
        cell: ({ finding }) =>
          html`${finding.unimportant ? 'unimportant' : finding.status}<small>${basis(finding)}</small>`,
      },
    ],
    entries,
  );
}

export function productsTable(products: Product[], summary: Summary): Markup {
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
      amount('Unknown', ({ undecided }) => undecided.length),
      MOVE_TO,
      ...whereColumns(summary),
    ],
    products,
  );
}

export function notesTable(products: Product[], summary: Summary): Markup {
  return table(
    [
      PRODUCT,
      { heading: 'Listed at', cell: (product) => someOf(placesOf(product, summary), 2), style: 'version' },
      { heading: 'Note', cell: ({ result }) => advice(result) },
    ],
    products,
  );
}

function threat({ kev, ransomware, exploit, gangs, malicious }: Finding): Markup | null {
  const signs = [
    malicious && 'malicious',
    kev && 'exploited',
    ransomware && 'ransomware',
    exploit && !kev && 'public exploit',
  ].filter(Boolean);
  if (signs.length + gangs.length === 0) return null;
  return html`${signs.map((sign) => html`<span class="tag affected">${sign}</span> `)}<small>${gangs.join(', ')}</small>`;
}
