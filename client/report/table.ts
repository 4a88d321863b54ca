import type { Severity } from '../../shared/contract/feeds/cves/schema.ts';
import { formatCount } from '../../shared/text.ts';
import type { CheckReport, Finding, IgnoredFinding } from '../check/types.ts';
import { tidy } from '../inventory/tidy.ts';
import { type Column, drawGrid, paint, type Terminal, type Tone, wrap } from './grid.ts';
import {
  type Entry,
  exploitedButUndecided,
  mostUrgent,
  type Product,
  type Selection,
  type Summary,
  summarise,
  type Verdict,
} from './summarise.ts';
import {
  advice,
  ancientNote,
  basis,
  dataDate,
  fixOf,
  headline,
  idleRuleNote,
  likelihood,
  nameAndVersion,
  otherSpellings,
  placesOf,
  rating,
  readAs,
  remedy,
  someOf,
  VERDICT_NAMES,
  whyIgnored,
} from './wording.ts';

const FEW_FINDINGS = 15;
const FEW_PRODUCTS = 50;
const FEW_NOTES = 15;

const VERDICT_TONES: Record<Verdict, Tone> = {
  affected: 'red',
  unknown: 'yellow',
  not_checked: 'yellow',
  unimportant: 'dim',
  ignored: 'dim',
  clean: 'green',
};
const SEVERITY_TONES: Partial<Record<Severity, Tone>> = { CRITICAL: 'magenta', HIGH: 'red', MEDIUM: 'yellow' };

const amount = (heading: string, of: (product: Product) => number, dropOrder?: number): Column<Product> => ({
  heading,
  text: (product) => (of(product) > 0 ? formatCount(of(product)) : '-'),
  right: true,
  dropOrder,
});

const PRODUCT_COLUMNS: Column<Product>[] = [
  { heading: 'PRODUCT', text: ({ result }) => result.product, minWidth: 18 },
  { heading: 'VERSION', text: ({ result }) => result.version ?? '-', minWidth: 15, dropOrder: 1 },
  { heading: 'VERDICT', text: ({ verdict }) => VERDICT_NAMES[verdict], tone: ({ verdict }) => VERDICT_TONES[verdict] },
  amount('CVES', ({ affected }) => affected.length),
  amount('KEV', ({ exploited }) => exploited, 3),
  amount('CRIT', ({ bySeverity }) => bySeverity.CRITICAL, 6),
  amount('HIGH', ({ bySeverity }) => bySeverity.HIGH, 8),
  amount('UNKNOWN', ({ undecided }) => undecided.length, 7),
  { heading: 'MOVE TO', text: (product) => remedy(product) || '-', minWidth: 16, dropOrder: 2 },
];

const HOSTS_COLUMN: Column<Product> = {
  heading: 'HOSTS',
  text: ({ hosts }) => (hosts.length > 1 ? `${hosts[0]} +${formatCount(hosts.length - 1)}` : (hosts[0] ?? '-')),
  dropOrder: 4,
};

const READING_COLUMNS: Column<Product>[] = [
  {
    heading: 'LISTED AS',
    text: (product) => someOf([nameAndVersion(product.result), ...otherSpellings(product)], 2),
    minWidth: 18,
  },
  { heading: 'READ AS', text: ({ result }) => readAs(result) || nameAndVersion(result), minWidth: 18 },
];

const FINDING_COLUMNS: Column<Entry>[] = [
  { heading: 'CVE', text: ({ finding }) => finding.id },
  {
    heading: 'PRODUCT',
    text: ({ product }) => nameAndVersion(product.result),
    minWidth: 18,
  },
  {
    heading: 'SEVERITY',
    text: ({ finding }) => rating(finding),
    tone: ({ finding }) => SEVERITY_TONES[finding.severity],
    dropOrder: 1,
  },
  { heading: 'THREAT', text: ({ finding }) => threat(finding), tone: () => 'red', dropOrder: 2 },
  { heading: 'EPSS', text: ({ finding }) => likelihood(finding) || '-', right: true, dropOrder: 4 },
  { heading: 'FIXED IN', text: ({ finding }) => fixOf(finding) ?? '-', minWidth: 15, dropOrder: 3 },
  { heading: 'BASIS', text: ({ finding }) => basis(finding), minWidth: 20, dropOrder: 5 },
  { heading: 'GANGS', text: ({ finding }) => finding.gangs.join(' '), minWidth: 12, dropOrder: 6 },
];

const IGNORED_COLUMNS: Column<Entry<IgnoredFinding>>[] = [
  ...FINDING_COLUMNS.slice(0, 4),
  { heading: 'REASON', text: ({ finding }) => whyIgnored(finding.ignored_by), minWidth: 20 },
];

/** The totals come last, so that they stay on screen after a long table. */
export function renderTable(report: CheckReport, terminal: Terminal, all: boolean): string {
  const summary = summarise(report);
  const { products } = summary;
  const noted = products.filter(({ result }) => advice(result) !== '');
  const reread = products.filter((product) => readAs(product.result) !== '' || otherSpellings(product).length > 0);
  const hasHosts = products.some(({ hosts }) => hosts.length > 0);

  function section(title: string, lines: string[], rest: number): string[] {
    const more = rest > 0 ? [paint(`… and ${formatCount(rest)} more (--all)`, 'dim', terminal)] : [];
    return [paint(title, 'bold', terminal), ...lines, ...more, ''];
  }
  function ofProducts(title: string, rows: Product[], few: number, draw: (rows: Product[]) => string[]): string[] {
    const shown = all ? rows : rows.slice(0, few);
    return rows.length > 0 ? section(title, draw(shown), rows.length - shown.length) : [];
  }
  function ofFindings(title: string, of: (product: Product) => Finding[], few: number): string[] {
    return ofSelection(title, mostUrgent(products, of, all ? Infinity : few));
  }
  function ofSelection(title: string, { entries, total }: Selection): string[] {
    return total > 0 ? section(title, drawGrid(FINDING_COLUMNS, entries, terminal), total - entries.length) : [];
  }
  const grid = (columns: Column<Product>[]) => (rows: Product[]) => drawGrid(columns, rows, terminal);
  const notes = (rows: Product[]): string[] =>
    rows.flatMap((product) =>
      describe(` (${someOf(placesOf(product, summary), 1)})`, product, advice(product.result), terminal),
    );
  const places = (rows: Product[]): string[] =>
    rows.flatMap((product) =>
      describe(
        '',
        product,
        someOf(hasHosts ? product.hosts : placesOf(product, summary), all ? Infinity : 8),
        terminal,
      ),
    );
  const paragraph = (text: string, tone?: Tone): string[] =>
    wrap(text, terminal.width).map((line) => paint(line, tone, terminal));
  const ignored = mostUrgent(products, (product) => product.ignored, all ? Infinity : FEW_FINDINGS);
  const toLocate = products.filter(
    ({ verdict, hosts }) => verdict === 'affected' && (hasHosts ? hosts.length > 1 : summary.hasSeveralFiles),
  );

  return [
    ...ofFindings('Malicious packages', ({ affected }) => affected.filter(({ malicious }) => malicious), Infinity),
    ...ofProducts(
      'Products',
      products,
      FEW_PRODUCTS,
      grid(hasHosts ? [...PRODUCT_COLUMNS, HOSTS_COLUMN] : PRODUCT_COLUMNS),
    ),
    ...ofSelection('Exploited, and may apply', exploitedButUndecided(products, all ? Infinity : 2 * FEW_FINDINGS)),
    ...ofFindings(
      'Affected, most urgent first',
      ({ affected }) => affected.filter(({ malicious }) => !malicious),
      FEW_FINDINGS,
    ),
    ...ofProducts('Where', toLocate, FEW_NOTES, places),
    ...ofFindings('Unknown: these may apply', ({ undecided }) => undecided.filter(({ kev }) => !kev), 5),
    ...ofFindings('Unimportant, says the distribution', ({ unimportant }) => unimportant, 5),
    ...(ignored.total > 0
      ? section('Ignored', drawGrid(IGNORED_COLUMNS, ignored.entries, terminal), ignored.total - ignored.entries.length)
      : []),
    ...ofProducts('How rows were read', reread, 5, grid(READING_COLUMNS)),
    ...ofProducts(
      'Not checked',
      noted.filter(({ result }) => !result.known),
      FEW_NOTES,
      notes,
    ),
    ...ofProducts(
      'Notes',
      noted.filter(({ result }) => result.known),
      5,
      notes,
    ),
    ...paragraph(`${headline(summary)}.`, 'bold'),
    ...paragraph(`${totals(summary)} Data of ${dataDate(report)}.`),
    ...paragraph(ancientNote(summary)),
    ...summary.idleRules.flatMap((rule) => paragraph(idleRuleNote(rule), 'yellow')),
    ...summary.caveats.flatMap(({ message }) => paragraph(message, 'yellow')),
    '',
  ].join('\n');
}

function threat({ kev, ransomware, exploit, malicious }: Finding): string {
  if (malicious) return 'malware';
  if (ransomware) return kev ? 'KEV ransom' : 'ransom';
  if (kev) return 'KEV';
  return exploit ? 'exploit' : '';
}

function describe(place: string, { result }: Product, text: string, { width }: Terminal): string[] {
  // A mapping stays on one line, to be copied.
  const mapping = result.suggested_name && text.endsWith(result.suggested_name) ? result.suggested_name : '';
  const prose = wrap(text.slice(0, text.length - mapping.length), width, '  ');
  return [...wrap(nameAndVersion(result) + place, width), ...prose, ...(mapping ? [`  ${tidy(mapping)}`] : [])];
}

function totals({ findings: { affected, undecided, unimportant }, exploited, ignored, verdicts }: Summary): string {
  return (
    `Findings: ${formatCount(affected)} affected, ${formatCount(exploited)} of them exploited (KEV); ${formatCount(undecided)} unknown` +
    `${unimportant > 0 ? `; ${formatCount(unimportant)} unimportant` : ''}${ignored > 0 ? `; ${formatCount(ignored)} ignored` : ''}. ` +
    `Products not checked: ${formatCount(verdicts.not_checked)}.`
  );
}
