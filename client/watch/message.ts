import { counted, formatCount, shorten, sortedUnique } from '../../shared/text.ts';
import { getOrInsert } from '../get-or-insert.ts';
import { tidy } from '../inventory/tidy.ts';
import { nameAndVersion, someOf } from '../report/wording.ts';
import { ALERT_TYPES, type Alert, type AlertType, type WatchReport } from './types.ts';

/** A pass with more alerts than this is told as a digest. */
const MAX_IN_FULL = 10;
const MAX_PRODUCTS = 8;
const MAX_HOSTS = 10;
const MAX_LINE = 500;

const LABELS: Record<AlertType, string> = {
  data_stale: 'data stale',
  newly_exploited: 'newly exploited',
  organisation_named: 'organisation named',
  newly_affected: 'newly affected',
  ignore_expired: 'ignore rule expired',
  fix_available: 'fix available',
  resolved: 'resolved',
};

export const isDigest = ({ alerts }: WatchReport): boolean => alerts.length > MAX_IN_FULL;

/** Only our own words and counts, so it is safe in a mail header and in a chat's markup. */
export function subjectOf(report: WatchReport): string {
  const counts = ALERT_TYPES.flatMap((type) => {
    const amount = report.alerts.filter((alert) => alert.type === type).length;
    return amount > 0 ? `${formatCount(amount)} ${LABELS[type]}` : [];
  });
  return counts.length > 0
    ? `Threatseal${isDigest(report) ? ' digest' : ''}: ${counts.join(', ')}`
    : 'Threatseal is watching';
}

/** The paragraphs below the subject. Of a flood: the products that it falls on, and the most urgent alerts. */
export function writeBrief(report: WatchReport): string[] {
  const { alerts, summary } = report;
  const rest = alerts.length - MAX_IN_FULL;
  return [
    summary?.text.split('\n').map(plain).join('\n'),
    isDigest(report) && byProduct(alerts),
    ...alerts.slice(0, MAX_IN_FULL).map(describe),
    rest > 0 && `… and ${counted(rest, 'more alert')}.`,
  ].flatMap((paragraph) => paragraph || []);
}

/** The brief, then a line for each alert that it left out. Empty if there is nothing to tell. */
export function writeInFull(report: WatchReport): string {
  if (report.alerts.length === 0 && !report.summary) return '';
  const rest = report.alerts.slice(MAX_IN_FULL).map((alert) => {
    const parts = [alert.what, placesOf(alert) && `Where: ${placesOf(alert)}.`, `To do: ${alert.action}`];
    return `- ${LABELS[alert.type]}: ${parts.filter(Boolean).map(plain).join(' | ')} (${alert.id})`;
  });
  return [subjectOf(report), ...writeBrief(report), rest.join('\n')].filter(Boolean).join('\n\n');
}

function describe(alert: Alert): string {
  const { id, type, what, action, url } = alert;
  const lines = [
    `${LABELS[type].toUpperCase()} (${id})`,
    plain(what),
    placesOf(alert) && `Where: ${plain(placesOf(alert))}`,
    `To do: ${plain(action)}`,
    url && URL.canParse(url) && url.length < MAX_LINE && new URL(url).href,
  ];
  return lines.filter(Boolean).join('\n  ');
}

function placesOf({ products }: Pick<Alert, 'products'>): string {
  return someOf(sortedUnique(products.flatMap(({ hosts, files }) => (hosts.length > 0 ? hosts : files))), MAX_HOSTS);
}

function byProduct(alerts: Alert[]): string {
  const groups = new Map<string, Alert['products']>();
  for (const { type, products } of alerts)
    if (type !== 'resolved') for (const one of products) getOrInsert(groups, nameAndVersion(one), () => []).push(one);
  const lines = [...groups].slice(0, MAX_PRODUCTS).map(([name, products]) => {
    const fix = products[0]?.upgrade_to ? `. Move to ${products[0].upgrade_to}` : '';
    return plain(`- ${name} (${placesOf({ products })}): ${counted(products.length, 'alert')}${fix}`);
  });
  const rest = groups.size - lines.length;
  return [...lines, ...(rest > 0 ? [`… and ${counted(rest, 'more product')}.`] : [])].join('\n');
}

/** One bounded line. An address in an upstream's or a gang's words is broken up, so that no reader makes a link of it. */
function plain(text: string): string {
  return shorten(tidy(text), MAX_LINE)
    .replaceAll('://', '[:]//')
    .replace(/\bwww\./gi, 'www[.]');
}
