import { counted, formatCount } from '../../../shared/text.ts';
import type { CheckReport } from '../../check/types.ts';
import {
  exploitedButUndecided,
  listedFindings,
  mostUrgent,
  type Product,
  type Summary,
  summarise,
} from '../summarise.ts';
import { advice, ancientNote, dataDate, fullName, headline, idleRuleNote, someOf } from '../wording.ts';
import { drawChart } from './chart.ts';
import { type Figure, renderPage, section } from './frame.ts';
import { html, type Markup } from './markup.ts';
import { doubtsTable, findingsTable, ignoredTable, notesTable, productsTable, urgentTable } from './tables.ts';

const MAX_URGENT = 10;
/** What a browser opens with ease. */
const MAX_PRODUCTS = 2000;
const MAX_FINDINGS = 20_000;
const MAX_IGNORED = 2000;
const MAX_HOSTS = 200;

interface ReportContext {
  inventory: string;
  checkedAt: Date;
  warnings: string[];
  /** Lists everything, however large the page becomes. */
  all?: boolean;
}

export function renderHtml(
  report: CheckReport,
  { inventory, checkedAt, warnings, all = false }: ReportContext,
): string {
  const summary = summarise(report);
  const records = counted(report.mirror.counts.cves ?? 0, 'vulnerability record');
  return renderPage({
    kind: 'Vulnerability',
    subject: inventory,
    headline: headline(summary),
    lead: `${inventory}, checked on ${day(checkedAt)} against ${records} as of ${day(new Date(dataDate(report)))}.`,
    cautions: [...summary.caveats.map(({ message }) => message), ...warnings, ...summary.idleRules.map(idleRuleNote)],
    figures: figures(summary),
    sections: sections(summary, all),
    guide: GUIDE,
    notices: report.notices,
  });
}

function day(date: Date): string {
  return date.toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' });
}

function figures({ products, findings, exploited, verdicts }: Summary): Figure[] {
  const critical = products.reduce((sum, { bySeverity }) => sum + bySeverity.CRITICAL, 0);
  const ransomware = products.reduce((sum, { affected }) => sum + affected.filter((one) => one.ransomware).length, 0);
  return [
    ['Exploited in the wild', exploited, `${formatCount(ransomware)} used by ransomware`, true],
    ['Critical findings', critical, 'by their CVSS score', true],
    ['All findings', findings.affected, `and ${formatCount(findings.undecided)} that may apply`],
    ['Products not checked', verdicts.not_checked, 'not known to be safe'],
  ];
}

function sections(summary: Summary, all: boolean): (Markup | false)[] {
  const { products } = summary;
  const limit = (few: number): number => (all ? Infinity : few);
  const urgent = mostUrgent(products, ({ affected }) => affected.slice(0, 1), Math.max(MAX_URGENT, summary.malicious));
  const doubts = exploitedButUndecided(products, limit(2 * MAX_URGENT));
  const ignored = mostUrgent(products, (product) => product.ignored, limit(MAX_IGNORED));
  const noted = products.filter(({ result }) => advice(result) !== '');
  const withFindings = products.filter(({ result }) => result.findings.length > 0);
  const first = (some: Product[]): Product[] => some.slice(0, limit(MAX_PRODUCTS));
  const rest = (some: Product[]): Markup | false => more(some.length - first(some).length, 'product');
  const share = limit(findingsShare(first(withFindings)));
  return [
    urgent.total > 0 &&
      section('Fix these first', 'The most urgent products, each with its most urgent finding.', [
        urgentTable(urgent.entries, summary),
        more(urgent.total - urgent.entries.length, 'affected product', 'under “All products”'),
      ]),
    doubts.total > 0 &&
      section(
        'Exploited, and may apply',
        'Attackers use these, and the version alone does not settle them. Check by hand.',
        [
          doubtsTable(doubts.entries, summary),
          more(doubts.total - doubts.entries.length, 'finding', 'under “All findings”'),
        ],
      ),
    urgent.total > 0 &&
      section('Where the findings are', 'The products with the most findings.', [drawChart(products)]),
    section('All products', 'Most urgent first.', [productsTable(first(products), summary), rest(products)]),
    noted.length > 0 &&
      section('To look into', 'Products that could not be checked, or whose match needs a second look.', [
        notesTable(first(noted), summary),
        rest(noted),
      ]),
    ignored.total > 0 &&
      section('Ignored', 'Findings that an ignore rule or the baseline covers. They are in none of the counts above.', [
        ignoredTable(ignored.entries, summary),
        more(ignored.total - ignored.entries.length, 'finding'),
      ]),
    withFindings.length > 0 &&
      section(
        'All findings',
        `Open a product to see or print its findings. ${ancientNote(summary)}`,
        [...first(withFindings).map((product) => details(product, share, limit(MAX_HOSTS))), rest(withFindings)],
        'appendix',
      ),
  ];
}

/** How many findings each product may list, for the page to stay within its size. */
function findingsShare(products: Product[]): number {
  const sizes = products.map(({ result, ancient }) => result.findings.length - ancient.length);
  let share = MAX_FINDINGS;
  while (sizes.reduce((sum, size) => sum + Math.min(size, share), 0) > MAX_FINDINGS) share = Math.floor(share / 2);
  return share;
}

function more(amount: number, what: string, where = 'which --all lists'): Markup | false {
  return amount > 0 && html`<p class="more">… and ${counted(amount, `more ${what}`)}, ${where}.</p>`;
}

function details(product: Product, maxFindings: number, maxHosts: number): Markup {
  const { result, hosts, affected, undecided, unimportant, ancient } = product;
  const { entries, total } = mostUrgent([product], listedFindings, maxFindings);
  const counts = Object.entries({ affected, unknown: undecided, unimportant, 'much older': ancient })
    .filter(([, findings]) => findings.length > 0)
    .map(([kind, findings]) => `${formatCount(findings.length)} ${kind}`);
  return html`<details>
    <summary><b>${fullName(result)}</b> ${result.version} <span>· ${counts.join(', ')}</span></summary>
    ${hosts.length > 0 && html`<p>On ${someOf(hosts, maxHosts)}.</p>`}
    ${total > 0 && findingsTable(entries)}${more(total - entries.length, 'finding')}
  </details>`;
}

const GUIDE = html`<h2>How to read this report</h2>
  <ul>
    <li><b>Affected</b>: a source says that this version is vulnerable. <b>Unknown</b>: the product has the vulnerability,
    but the versions do not settle it. <b>None found</b>: no record affects this version. <b>Not checked</b>: the name
    did not identify a product in the catalogue.</li>
    <li><b>Exploited</b>: in CISA's catalogue of Known Exploited Vulnerabilities. <b>EPSS</b>: FIRST's estimate of the chance
    of exploitation within 30 days. <b>Move to</b>: the lowest version on the same release line that clears every
    finding that has a fix. <b>Unimportant</b>: the distribution sees no practical risk.</li>
    <li>Only names and versions are compared. An edition, a setting, or a backported fix that no advisory records can make a finding moot.</li>
  </ul>`;
