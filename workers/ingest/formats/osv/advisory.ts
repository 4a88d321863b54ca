import { isDistribution } from '../../../../shared/contract/feeds/package-advisories/ecosystems.ts';
import type { PackageAdvisory } from '../../../../shared/contract/feeds/package-advisories/schema.ts';
import { SUMMARY_LIMIT } from '../../../../shared/contract/fields.ts';
import { readCveId } from '../../../../shared/cve-id.ts';
import { shorten, sortedUnique } from '../../../../shared/text.ts';
import { readIsoTime } from '../../../../shared/time.ts';
import { type Fields, fieldsOf, objectsOf, textOf, textsOf } from '../../files/fields.ts';
import { oneLine } from '../../files/values.ts';
import { readAffected } from './affected.ts';
import { readCvss, readSeverity } from './severity.ts';

export const OSV_ID = /^[A-Za-z][\w.:+-]{2,199}$/;
const EMBEDDED_MALICIOUS_CODE = 'CWE-506';

/** An OSV document as a record; null if it has no valid id. */
export function readOsvAdvisory(document: Fields): PackageAdvisory | null {
  const id = textOf(document.id);
  if (!id || !OSV_ID.test(id)) return null;
  const affected = readAffected(document);
  const database = fieldsOf(document.database_specific);
  const summary = oneLine(document.summary) || oneLine(textOf(document.details)?.slice(0, 4 * SUMMARY_LIMIT));
  const modifiedAt = readTime(document.modified);
  const publishedAt = readTime(document.published);
  const isOfDistribution = affected.some(({ ecosystem }) => isDistribution(ecosystem));
  return {
    id,
    cves: readCves(id, document, isOfDistribution),
    aliases: sortedUnique(textsOf(document.aliases).filter((alias) => alias !== id)),
    summary: shorten(summary, SUMMARY_LIMIT) || null,
    severity: readSeverity(document.severity, database.severity, ...bulletinRatings(document, summary)) ?? 'UNKNOWN',
    cvss: readCvss(document.severity),
    malicious: id.startsWith('MAL-') || textsOf(database.cwe_ids).includes(EMBEDDED_MALICIOUS_CODE),
    withdrawn_at: readIsoTime(document.withdrawn),
    published_at: publishedAt,
    modified_at: modifiedAt,
    url: `https://osv.dev/vulnerability/${id}`,
    affected,
  };
}

/** The CVE in an id such as `CVE-2023-4911` or `DEBIAN-CVE-2023-4911`. */
export function cveInId(id: string): string | null {
  return readCveId(id.replace(/^[A-Z]+-(?=CVE-)/, ''));
}

/**
 * A distribution's bulletin names its CVEs in `upstream`, or before that field existed, in `related`. Anywhere else,
 * `related` names other flaws.
 */
function readCves(id: string, document: Fields, isOfDistribution: boolean): string[] {
  const own = cveInId(id);
  if (own) return [own];
  const cvesIn = (field: string): string[] => textsOf(document[field]).flatMap((other) => cveInId(other) ?? []);
  const upstream = cvesIn('upstream');
  const related = isOfDistribution && upstream.length === 0 ? cvesIn('related') : [];
  return sortedUnique([...cvesIn('aliases'), ...upstream, ...related]);
}

/** AlmaLinux and Rocky Linux start the summary with their rating. Red Hat links to its definition. */
function bulletinRatings(document: Fields, summary: string): Array<string | undefined> {
  const links = objectsOf(document.references).map(({ url }) => textOf(url) ?? '');
  return [
    /^(Critical|Important|Moderate|Low): /.exec(summary)?.[1],
    links.find((url) => url.includes('/security/updates/classification/#'))?.split('#')[1],
  ];
}

/** Go's database writes the year 1 for a time that it does not know. */
function readTime(value: unknown): string | null {
  const time = readIsoTime(value);
  return time?.startsWith('0001') ? null : time;
}
