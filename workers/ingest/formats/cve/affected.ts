import type { Statement } from '../../../../shared/contract/feeds/cves/schema.ts';
import { flatMap } from '../../../../shared/flat-map.ts';
import { parseCpe } from '../../../../shared/names/products/cpe.ts';
import { sortedUnique } from '../../../../shared/text.ts';
import { readCveEntry } from '../../../feeds/cves/ranges/read-cve-entry.ts';
import { type Fields, objectsOf, textOf, textsOf } from '../../files/fields.ts';
import { readLine, readName } from './prose.ts';
import { registryPurl } from './purl.ts';

const DISTRIBUTION_URL = /\b(?:redhat\.com|fedoraproject\.org|debian\.org|ubuntu\.com|suse\.(?:com|org)|alpinelinux)/i;
const DISTRIBUTION_PURL = /^pkg:(?:rpm|deb|apk|alpm)\//i;
const DISTRIBUTION_VERSION = /^(?:rpm|deb|dpkg)$/i;

/** The statements of an `affected` list in the CVE Record Format. */
export function readAffected(affected: unknown, source: string): Statement[] {
  return flatMap(poolExceptions(objectsOf(affected)), (entry) => readEntry(entry, source));
}

/**
 * Some publishers list each branch's fixed version in a separate entry whose default status is `affected`. Each entry
 * alone would mark the other fixes as affected, so entries that differ only in their unaffected versions are merged.
 */
function poolExceptions(entries: Fields[]): Fields[] {
  const pools = new Map<string, Fields[]>();
  return flatMap(entries, (entry) => {
    if (entry.defaultStatus !== 'affected') return [entry];
    const versions = objectsOf(entry.versions);
    if (versions.length === 0 || versions.some(({ status }) => status !== 'unaffected')) return [entry];
    const subject = JSON.stringify({ ...entry, versions: null });
    const pool = pools.get(subject);
    pool?.push(...versions);
    if (pool) return [];
    pools.set(subject, versions);
    return [{ ...entry, versions }];
  });
}

function readEntry(entry: Fields, source: string): Statement[] {
  const cpes = sortedUnique(textsOf(entry.cpes));
  const purl = textOf(entry.packageURL) ?? registryPurl(entry);
  const packageName = readName(entry.packageName) ?? packageOfPurl(purl);
  const { vendor, product } = readNames(entry, packageName, cpes);
  if (vendor === null && product === null) return [];
  const { default_status, ranges } = readCveEntry(entry, { vendor, product });
  const statement = { source, vendor, product, cpes, purl, default_status, ranges };
  const hasSecondName = packageName !== null && letters(packageName) !== letters(product ?? '') && isOwnPackage(entry);
  return hasSecondName ? [statement, { ...statement, product: packageName }] : [statement];
}

function readNames(entry: Fields, packageName: string | null, cpes: string[]): Pick<Statement, 'vendor' | 'product'> {
  const vendor = readName(entry.vendor);
  const product = readName(entry.product) ?? packageName;
  if (product !== null) return { vendor, product };
  const cpe = parseCpe(cpes[0] ?? '');
  const owner = vendor ?? readName(cpe?.vendor);
  // "Multiple Products" still lets a search by vendor find the record.
  return { vendor: owner, product: readName(cpe?.product) ?? (owner && readLine(entry.product)) };
}

function packageOfPurl(purl: string | null): string | null {
  const path = /^pkg:[^/]+\/([^@?#]+)/.exec(purl ?? '')?.[1];
  return readName(path?.replace(/%40/g, '@').replace(/%2f/gi, '/'));
}

/**
 * Whether the package is the product under its registry name. A distribution's row gives the versions of its own
 * rebuild, which say nothing of the upstream product; with no registry, the field often holds a part number.
 */
function isOwnPackage(entry: Fields): boolean {
  const collection = textOf(entry.collectionURL);
  const purl = textOf(entry.packageURL);
  if (DISTRIBUTION_URL.test(collection ?? '') || DISTRIBUTION_PURL.test(purl ?? '')) return false;
  const versionTypes = objectsOf(entry.versions).map(({ versionType }) => textOf(versionType) ?? '');
  if (versionTypes.some((type) => DISTRIBUTION_VERSION.test(type))) return false;
  return collection !== null || purl !== null || /^[a-z\d@][a-z\d._:/-]+$/.test(textOf(entry.packageName) ?? '');
}

function letters(name: string): string {
  return name.toLowerCase().replace(/[\s._-]+/g, '');
}
