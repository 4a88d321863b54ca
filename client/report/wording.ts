import type { Severity } from '../../shared/contract/feeds/cves/schema.ts';
import { fold } from '../../shared/names/fold.ts';
import { counted, formatCount } from '../../shared/text.ts';
import type { Acceptance, CheckReport, CheckResult, Finding, IdleRule } from '../check/types.ts';
import type { Product, Summary, Verdict } from './summarise.ts';

const MAX_NEAR_NAMES = 3;

export const VERDICT_NAMES: Record<Verdict, string> = {
  affected: 'affected',
  unknown: 'unknown',
  not_checked: 'not checked',
  unimportant: 'unimportant',
  ignored: 'ignored',
  clean: 'none found',
};

export function headline({ products, verdicts, malicious, ignored, caveats }: Summary): string {
  const all = counted(products.length, 'product');
  const malware = malicious > 0 ? `, and ${counted(malicious, 'is', 'are')} malicious` : '';
  if (verdicts.affected > 0)
    return `${formatCount(verdicts.affected)} of ${all} ${verdicts.affected === 1 ? 'is' : 'are'} affected${malware}`;
  const open = verdicts.unknown + verdicts.not_checked;
  if (open > 0) return `Nothing confirmed, but ${formatCount(open)} of ${all} could not be cleared`;
  if (ignored > 0) return `Nothing found in the ${all}, apart from ${counted(ignored, 'ignored finding')}`;
  if (caveats.length > 0) return `Nothing found, but the data is too thin or too old to clear the ${all}`;
  if (verdicts.unimportant > 0) return `Only flaws rated unimportant affect the ${all}`;
  return `No known vulnerability affects the ${all}`;
}

export function fullName({ vendor, product }: { vendor: string | null; product: string }): string {
  return vendor === null || fold(product).startsWith(fold(vendor)) ? product : `${vendor} ${product}`;
}

export function nameAndVersion({ product, version }: Pick<CheckResult, 'product' | 'version'>): string {
  return version === null || product.includes(version) ? product : `${product} ${version}`;
}

export function someOf(names: string[], limit: number): string {
  const rest = names.length - limit;
  return rest > 0 ? `${names.slice(0, limit).join(', ')} and ${formatCount(rest)} more` : names.join(', ');
}

export function placesOf({ rows }: Product, { hasSeveralFiles }: Summary): string[] {
  return rows.map(({ file, where, line }) => (hasSeveralFiles ? `${file ?? '-'}:${line ?? where}` : where));
}

/** The day of the newest record. A mirror that was updated today may hold last year's data. */
export function dataDate({ mirror }: CheckReport): string {
  return (mirror.data_at ?? mirror.updated_at).slice(0, 10);
}

/** The name and version that were compared, if they are not the row's own. */
export function readAs(result: CheckResult): string {
  if (!result.known || !result.read_as) return '';
  const [read, written] = [result.read_as, result].map((one) => `${fullName(one)} ${one.version ?? ''}`.trim());
  return read && written && ![written, nameAndVersion(result)].map(fold).includes(fold(read)) ? read : '';
}

/** How the product's other rows spell it. */
export function otherSpellings({ rows }: Product): string[] {
  return [...new Set(rows.map(nameAndVersion))].slice(1);
}

export function remedy({ result, affected }: Product): string {
  if (affected[0]?.malicious) return 'remove it';
  if (affected.length === 0) return '';
  return result.upgrade_to ?? (affected.some(({ no_fix }) => no_fix) ? 'no fix yet' : '');
}

export function fixOf({ malicious, no_fix, fixed_version }: Finding): string | null {
  if (malicious) return 'remove it';
  return no_fix ? 'no fix yet' : fixed_version;
}

export function ancientNote({ findings: { ancient } }: Summary): string {
  const records = counted(ancient, 'finding is', 'findings are');
  return ancient > 0
    ? `${records} only counted: years older than the installed release, with no last affected version. The JSON lists them.`
    : '';
}

export function whyIgnored({ reason, expires, where }: Acceptance): string {
  return `${reason} (${where}${expires ? `, until ${expires}` : ''})`;
}

export function idleRuleNote({ id, state, expires, where }: IdleRule): string {
  const fate = state === 'expired' ? `expired after ${expires}, and is not applied` : 'matches no finding';
  return `${where}: the rule for ${id} ${fate}.`;
}

export function linkTo({ id }: Pick<Finding, 'id'>): string {
  const page = id.startsWith('CVE-') ? 'https://www.cve.org/CVERecord?id=' : 'https://osv.dev/vulnerability/';
  return page + encodeURIComponent(id);
}

export function severityName(severity: Severity): string {
  return severity === 'UNKNOWN' ? 'unscored' : severity.toLowerCase();
}

export function rating({ severity, cvss }: Finding): string {
  return `${severityName(severity)} ${cvss?.score.toFixed(1) ?? ''}`.trim();
}

export function likelihood({ epss }: Finding): string {
  if (epss === null) return '';
  const percent = Number(epss.score) * 100;
  return percent < 0.1 ? '<0.1%' : `${percent.toFixed(1)}%`;
}

/** The range that decided a finding, in the notation of `versionRange`. */
export function decidingRange({ range, status }: Finding): string {
  if (range === null) return status === 'affected' ? 'affected by default' : '';
  if (!range.readable) return range.raw;
  if (range.from !== null && range.from === range.to) return `=${range.from}`;
  const lower = range.from && `${range.from_inclusive ? '>=' : '>'}${range.from}`;
  const upper = range.to && `${range.to_inclusive ? '<=' : '<'}${range.to}`;
  return [lower, upper].filter(Boolean).join(' ') || 'all versions';
}

export function basis(finding: Finding): string {
  const range = `${decidingRange(finding)}${finding.source ? ` (${finding.source})` : ''}`;
  return [finding.status === 'affected' && range, finding.why].filter(Boolean).join('. ');
}

export function advice({ note, near, suggested_name }: CheckResult): string {
  const names = near
    .slice(0, MAX_NEAR_NAMES)
    .map(({ vendor, product }) => (vendor ? `${vendor} / ${product}` : product))
    .filter((name) => !note?.includes(name));
  const mapping =
    suggested_name &&
    `${near.length > 0 ? 'If it is the first' : 'With its product filled in'}, add this line to a --names file: ${suggested_name}`;
  return [note, names.length > 0 && `Near names: ${names.join('; ')}.`, mapping].filter(Boolean).join(' ');
}

/** The function to call as each of a mirror's indexes is built. It says so once. */
export function announceIndexing(mirrorDir: string, say?: (text: string) => void): () => void {
  let isSaid = false;
  return () => {
    if (!isSaid) say?.(`Indexing the mirror for this release. This is done once, if ${mirrorDir} is writable.`);
    isSaid = true;
  };
}
