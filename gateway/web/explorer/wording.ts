import type { CatalogueEvent } from '../../../shared/contract/events.ts';
import type { Breach } from '../../../shared/contract/feeds/breaches/schema.ts';
import type { CveItem } from '../../../shared/contract/feeds/cves/schema.ts';
import { shorten } from '../../../shared/text.ts';

export const ALLEGATION = "A claim is a criminal gang's allegation on its leak site, not a fact.";
export const CORROBORATION =
  'Corroborated means that a breach notice shows an incident at about that time, not who caused it.';

const regions = new Intl.DisplayNames('en', { type: 'region' });

export function countryName(code: string): string {
  return (/^[A-Z]{2}$/.test(code) && regions.of(code)) || code;
}

/** `Real estate` for `real-estate`, and `High` for `HIGH`. */
export function label(value: string): string {
  return value.charAt(0).toUpperCase() + value.slice(1).toLowerCase().replace(/[-_]/g, ' ');
}

/** A chance is never rounded to none or to certainty. */
export function percent(share: string | number): string {
  const value = Number(share) * 100;
  if (value < 0.1) return '<0.1%';
  return value > 99 ? '>99%' : `${value.toFixed(value < 10 ? 1 : 0)}%`;
}

export function headline({ title, summary }: Pick<CveItem, 'title' | 'summary'>): string {
  return shorten(title ?? summary ?? 'No description yet', 150);
}

export function productName({ vendor, product }: { vendor: string | null; product: string }): string {
  if (product === '*') return `${vendor ?? 'Unknown vendor'} (unnamed products)`;
  return !vendor || product.toLowerCase().startsWith(vendor.toLowerCase()) ? product : `${vendor} ${product}`;
}

export function breachDoubts({ verified, spam_list, fabricated }: Breach): string[] {
  return [!verified && 'unverified', spam_list && 'spam list', fabricated && 'fabricated'].filter(
    (doubt) => typeof doubt === 'string',
  );
}

export function describeEvent({ type, from, to }: CatalogueEvent): string {
  switch (type) {
    case 'published':
      return 'Arrived in this catalogue';
    case 'rejected':
      return 'Rejected';
    case 'kev_added':
      return 'Seen to enter KEV';
    case 'ransomware_use':
      return 'Reported in ransomware attacks';
    case 'exploit_added':
      return 'Exploit code became public';
    case 'severity_changed':
      return `Severity went from ${from?.toLowerCase()} to ${to?.toLowerCase()}`;
    case 'epss_crossed':
      return `EPSS went from ${from ? percent(from) : 'no score'} to ${to ? percent(to) : 'no score'}`;
    case 'affected_changed':
      return `Affected versions changed from ${shorten(from ?? 'none', 160)} to ${shorten(to ?? 'none', 160)}`;
    case 'fix_available':
      return 'A fix became known';
    case 'gang_linked':
      return `Linked to the gang ${to}`;
    case 'corroborated':
      return 'Corroborated by a breach notice';
  }
}
