import { stringify } from 'csv-stringify/sync';
import { memoise } from '../../shared/memoise.ts';
import { csvHeader } from '../../shared/spreadsheet.ts';
import { counted } from '../../shared/text.ts';
import type { CheckReport, Finding } from '../check/types.ts';
import { getOrInsert } from '../get-or-insert.ts';
import { asCells, type Cells } from './cells.ts';
import { listedFindings, mostUrgent, type Product, type Summary, summarise } from './summarise.ts';
import {
  advice,
  dataDate,
  decidingRange,
  idleRuleNote,
  placesOf,
  readAs,
  remedy,
  someOf,
  whyIgnored,
} from './wording.ts';

const COLUMNS = `vendor product version status id severity cvss epss kev exploit ransomware gangs fixed_version range
  source title note where hosts move_to read_as purl advisories malicious unimportant no_fix data_date ignored_status`.split(
  /\s+/,
);

/** A spreadsheet's cell holds 32,767 characters. */
const MAX_LISTED = 500;
const RECENT_CELLS = 30_000;

/** Cells as they are written, in the order of `COLUMNS`. One that is not given is undefined. */
type Columns = (string | undefined)[];

/** A row for each finding, most urgent first, then for each product that has none, ignored finding, idle rule and caveat. */
export function* renderCsv(report: CheckReport): Generator<string> {
  const summary = summarise(report);
  // A fleet's rows repeat the same few products and findings, so each of those, and each cell, is prepared once.
  const quoted = memoise((cell) => stringify([[cell]], { record_delimiter: 'windows', eof: false }), RECENT_CELLS);
  const inColumns = (cells: Cells): Columns =>
    COLUMNS.map((column) => (column in cells ? quoted(String(cells[column] ?? '')) : undefined));
  const dated = inColumns({ data_date: dataDate(report) });
  const line = (own: Columns, product: Columns = [], note: Columns = []): string =>
    `${dated.map((date, at) => date ?? note[at] ?? own[at] ?? product[at] ?? '').join()}\r\n`;
  const columnsOf = (cells: Cells): Columns => inColumns(asCells(cells));
  const prepared = new Map<Product | Finding | string, Columns>();
  const ofProduct = (one: Product): Columns => getOrInsert(prepared, one, () => columnsOf(productCells(one, summary)));
  const ofFinding = (one: Finding): Columns => getOrInsert(prepared, one, () => columnsOf(findingCells(one)));
  const ofNote = (note: string): Columns => getOrInsert(prepared, note, () => columnsOf({ note }));
  yield csvHeader(COLUMNS);
  for (const { product, finding } of mostUrgent(summary.products, listedFindings).entries)
    yield line(ofFinding(finding), ofProduct(product), ofNote(noteOf(finding, product)));
  for (const product of summary.products) {
    if (listedFindings(product).length === 0 && product.verdict !== 'ignored') yield line(ofProduct(product));
  }
  for (const { product, finding } of mostUrgent(summary.products, ({ ignored }) => ignored).entries) {
    const apart = { status: 'ignored', ignored_status: finding.status, note: whyIgnored(finding.ignored_by) };
    yield line(ofFinding(finding), ofProduct(product), columnsOf(apart));
  }
  for (const rule of summary.idleRules)
    yield line(columnsOf({ status: `${rule.state}_rule`, note: idleRuleNote(rule) }));
  for (const { message } of summary.caveats) yield line(columnsOf({ status: 'caveat', note: message }));
}

function productCells(product: Product, summary: Summary): Cells {
  const { result, verdict, hosts } = product;
  return {
    vendor: result.vendor,
    product: result.product,
    version: result.version,
    status: verdict,
    note: [advice(result), ancientCount(product)].filter(Boolean).join(' '),
    where: someOf(placesOf(product, summary), MAX_LISTED),
    hosts: someOf(hosts, MAX_LISTED),
    move_to: remedy(product),
    read_as: readAs(result),
    purl: result.purl,
  };
}

function findingCells(finding: Finding): Cells {
  const { status, id, severity, kev, exploit, ransomware, fixed_version, source, title } = finding;
  const { malicious = false, unimportant = false, no_fix = false } = finding;
  return {
    ...{ status, id, severity, kev, exploit, ransomware, fixed_version, source, title, malicious, unimportant, no_fix },
    cvss: finding.cvss?.score,
    epss: finding.epss && Number(finding.epss.score),
    gangs: finding.gangs.join(' '),
    range: decidingRange(finding),
    advisories: finding.advisories?.join(' '),
  };
}

function noteOf({ why, no_fix }: Finding, product: Product): string {
  return [why, no_fix && 'No fix yet.', product.result.note, ancientCount(product)].filter(Boolean).join(' ');
}

function ancientCount({ ancient }: Product): string {
  return ancient.length > 0
    ? `Not listed: ${counted(ancient.length, 'much older record')} with no last affected version.`
    : '';
}
