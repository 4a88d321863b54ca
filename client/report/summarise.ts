import { createHash } from 'node:crypto';
import { SEVERITIES, type Severity } from '../../shared/contract/feeds/cves/schema.ts';
import { compareText } from '../../shared/text.ts';
import { compareUrgency } from '../check/findings.ts';
import type { Caveat, CheckReport, CheckResult, Finding, IdleRule, IgnoredFinding } from '../check/types.ts';
import { getOrInsert } from '../get-or-insert.ts';
import { groupBy } from '../group-by.ts';
import { isDistributionPurl } from '../inventory/purl.ts';

/** In the order of a report. `clean` is a known product for which nothing was found. */
const VERDICTS = ['affected', 'unknown', 'not_checked', 'unimportant', 'ignored', 'clean'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** Where a report shows a finding. `ancient` ones are only counted. */
const KINDS = ['affected', 'undecided', 'unimportant', 'ancient'] as const;
type Kind = (typeof KINDS)[number];

const FEW_PER_PRODUCT = 3;

/** One version of one product, however many rows list it and however they spell it. */
export interface Product extends Record<Kind, Finding[]> {
  /** The first of `rows`. */
  result: CheckResult;
  rows: CheckResult[];
  hosts: string[];
  ignored: IgnoredFinding[];
  verdict: Verdict;
  exploited: number;
  bySeverity: Record<Severity, number>;
}

export interface Entry<Of = Finding> {
  product: Product;
  finding: Of;
}

export interface Summary {
  /** Most urgent first. */
  products: Product[];
  verdicts: Record<Verdict, number>;
  findings: Record<Kind, number>;
  exploited: number;
  malicious: number;
  ignored: number;
  idleRules: IdleRule[];
  caveats: Caveat[];
  hasSeveralFiles: boolean;
}

/** The first of some findings, and how many there are in all. */
export interface Selection<Of = Finding> {
  entries: Entry<Of>[];
  total: number;
}

export function summarise({ results, caveats = [], idle_rules = [] }: CheckReport): Summary {
  const products = groupRows(results).map(describe).sort(compareProducts);
  const sum = (of: (product: Product) => number): number => products.reduce((total, one) => total + of(one), 0);
  return {
    products,
    verdicts: tally(VERDICTS, products, ({ verdict }) => verdict),
    findings: Object.fromEntries(KINDS.map((kind) => [kind, sum((one) => one[kind].length)])) as Summary['findings'],
    exploited: sum(({ exploited }) => exploited),
    malicious: products.filter(({ affected }) => affected[0]?.malicious).length,
    ignored: sum(({ ignored }) => ignored.length),
    idleRules: idle_rules,
    caveats,
    hasSeveralFiles: hasSeveralFiles(results),
  };
}

export function hasSeveralFiles(results: CheckResult[]): boolean {
  return results.some(({ file }) => file !== results[0]?.file);
}

/** A fleet has millions of findings, so only those that can be among the first `limit` are sorted. */
export function mostUrgent<Of extends Finding>(
  products: Product[],
  of: (product: Product) => Of[],
  limit = Infinity,
): Selection<Of> {
  const byUrgency = (a: Entry, b: Entry): number => compareFindings(a.finding, b.finding);
  let entries: Entry<Of>[] = [];
  let total = 0;
  for (const product of products) {
    const findings = of(product);
    total += findings.length;
    for (const finding of findings.slice(0, limit)) entries.push({ product, finding });
    if (entries.length > 4 * limit) entries = entries.sort(byUrgency).slice(0, limit);
  }
  return { entries: entries.sort(byUrgency).slice(0, limit), total };
}

/** Exploited findings that are unknown. A cut list takes a few of each product, so that one cannot hide the others. */
export function exploitedButUndecided(products: Product[], limit: number): Selection {
  const exploited = ({ undecided }: Product): Finding[] => undecided.filter(({ kev }) => kev).sort(compareFindings);
  const all = mostUrgent(products, exploited, limit);
  if (all.total <= limit) return all;
  return { ...all, entries: mostUrgent(products, (one) => exploited(one).slice(0, FEW_PER_PRODUCT), limit).entries };
}

/** All but the ancient. */
export const listedFindings = ({ affected, undecided, unimportant }: Product): Finding[] => [
  ...affected,
  ...undecided,
  ...unimportant,
];

function kindOf({ status, reason, kev, unimportant }: Finding): Kind {
  if (unimportant && !kev) return 'unimportant';
  if (status === 'affected') return 'affected';
  return reason === 'predates_version' && !kev ? 'ancient' : 'undecided';
}

function compareFindings(a: Finding, b: Finding): number {
  return (
    KINDS.indexOf(kindOf(a)) - KINDS.indexOf(kindOf(b)) ||
    Number(a.reason === 'predates_version') - Number(b.reason === 'predates_version') ||
    Number(b.malicious ?? false) - Number(a.malicious ?? false) ||
    compareUrgency(a, b)
  );
}

/** Rows are one product if they were read as the same name and version, and have the same findings. */
function groupRows(results: CheckResult[]): [CheckResult, ...CheckResult[]][] {
  const digests = new Map<Finding[], string>();
  return groupBy(results, (result) => {
    const { findings, ignored = [], known, read_as, version } = result;
    const digest = [findings, ignored].map(
      (some) => some.length > 0 && getOrInsert(digests, some, () => digestOf(some)),
    );
    return JSON.stringify([identityOf(result), read_as?.version ?? version, known, digest]);
  });
}

/** A distribution's packages are updated by their own names, even where several come from one product. */
function identityOf({ vendor, product, purl, matched: [match] }: CheckResult): string {
  if (match && !isDistributionPurl(purl ?? '')) return `${match.vendor}\n${match.product}`;
  return (purl?.replace(/(?<!\/)[@?#].*/, '') ?? `${vendor}\n${product}`).toLowerCase();
}

function digestOf(findings: (Finding & Partial<IgnoredFinding>)[]): string {
  return createHash('sha256')
    .update(findings.map(({ id, status, ignored_by }) => id + status + (ignored_by?.where ?? '')).join())
    .digest('base64');
}

function describe(rows: [CheckResult, ...CheckResult[]]): Product {
  const [result] = rows;
  const kinds: Record<Kind, Finding[]> = { affected: [], undecided: [], unimportant: [], ancient: [] };
  for (const finding of result.findings) kinds[kindOf(finding)].push(finding);
  return {
    ...kinds,
    result,
    rows,
    hosts: [...new Set(rows.flatMap(({ hosts }) => hosts ?? []))],
    ignored: result.ignored ?? [],
    verdict: verdictOf(kinds, result),
    exploited: kinds.affected.filter(({ kev }) => kev).length,
    bySeverity: tally(SEVERITIES, kinds.affected, ({ severity }) => severity),
  };
}

function verdictOf(
  { affected, undecided, unimportant }: Record<Kind, Finding[]>,
  { known, ignored }: CheckResult,
): Verdict {
  if (affected.length > 0) return 'affected';
  if (undecided.length > 0) return 'unknown';
  if (!known) return 'not_checked';
  if (unimportant.length > 0) return 'unimportant';
  return ignored?.length ? 'ignored' : 'clean';
}

function compareProducts(a: Product, b: Product): number {
  const [first, second] = [a.affected[0] ?? a.undecided[0], b.affected[0] ?? b.undecided[0]];
  return (
    VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict) ||
    (first && second ? compareFindings(first, second) : 0) ||
    compareText(a.result.product, b.result.product)
  );
}

function tally<Key extends string, Item>(
  keys: readonly Key[],
  items: Item[],
  keyOf: (item: Item) => Key,
): Record<Key, number> {
  const counts = Object.fromEntries(keys.map((key) => [key, 0])) as Record<Key, number>;
  for (const item of items) counts[keyOf(item)]++;
  return counts;
}
