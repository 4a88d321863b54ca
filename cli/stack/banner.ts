import { formatCount } from '../../shared/text.ts';
import type { HeadDocument } from '../../workers/catalogue/store/collections.ts';

export interface Banner {
  url: string;
  dataDir: string;
  head: HeadDocument;
  /** Null on every start but the first, as only a key's hash is stored. */
  newKey: string | null;
  /** The sources that are fetched. */
  sources: string[];
  hasExplorer: boolean;
}

const SECTOR_SOURCES = ['ransomfeed', 'ransomware-live'];
const SECTOR_ADVICE = `
Leak claims have no sector, and few a country. THREATSEAL_SOURCES_ON=ransomfeed adds both:
read the terms at https://ransomfeed.it first.
`;

export function printBanner({ url, dataDir, head, newKey, sources, hasExplorer }: Banner): void {
  const threatseal = process.env.npm_lifecycle_event ? 'npx threatseal' : 'threatseal';
  const key = newKey ? `${newKey}  (shown only now)` : `as before; \`${threatseal} keys create\` makes another`;
  const sample = head.samples.includes('cves') ? ' (a sample, until real ones arrive)' : '';
  const lacksSectors = sources.includes('ransomlook') && !sources.some((name) => SECTOR_SOURCES.includes(name));
  const explorer = hasExplorer ? `\n  Explore  ${new URL('/explore', url)}` : '';
  console.log(`
Threatseal is running.

  Address  ${url}${explorer}
  API key  ${key}
  CVEs     ${formatCount(head.counts.cves ?? 0)}${sample}
  Data     ${dataDir}

  curl -H "x-api-key: ${newKey ?? '$THREATSEAL_API_KEY'}" "${url}/intel/cves?vendor=apache&product=log4j"
${lacksSectors ? SECTOR_ADVICE : ''}
Ctrl-C stops it.`);
}
