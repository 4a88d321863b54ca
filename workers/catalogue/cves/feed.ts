import type { Cve, Severity } from '../../../shared/contract/cve.ts';
import { type FeedModel, SAMPLE_SOURCE } from '../feed-model.ts';
import { amendEpss } from './amend-epss.ts';
import { toCveItem } from './item.ts';
import { mergeCve } from './merge.ts';

export type Spelling = [vendor: string | null, product: string];

/** What a query worker indexes of a record. Names stay as spelled, so that a new alias needs no import. */
export interface CveSearch {
  published: number | null;
  rejected: boolean;
  severity: Severity;
  kev: boolean;
  exploit: boolean;
  /** The names shown in `affected`. */
  products: Spelling[];
  /** The sources' other spellings of them. */
  spellings: Spelling[];
}

export const cveFeed: FeedModel = {
  build(id, facts) {
    const sample = facts.find((fact) => fact.source === SAMPLE_SOURCE);
    const real = facts.filter((fact) => fact !== sample);
    const cve = mergeCve(id, real, { gangs: [], advisories: [] }) ?? (sample?.data as Cve | undefined);
    return cve ? { full: cve, item: toCveItem(cve), search: toSearch(cve) } : null;
  },
  amendments: { epss: amendEpss },
};

function toSearch(cve: Cve): CveSearch {
  return {
    published: cve.published_at ? Date.parse(cve.published_at) : null,
    rejected: cve.state === 'rejected',
    severity: cve.severity,
    kev: cve.kev,
    exploit: cve.exploit,
    products: cve.affected.map((entry) => [entry.vendor, entry.product]),
    spellings: otherSpellings(cve),
  };
}

function otherSpellings(cve: Cve): Spelling[] {
  const spellings = new Map<string, Spelling>();
  for (const { vendor, product } of cve.affected.flatMap((entry) => entry.statements)) {
    if (product) spellings.set(`${vendor}\n${product}`, [vendor, product]);
  }
  for (const { vendor, product } of cve.affected) spellings.delete(`${vendor}\n${product}`);
  return [...spellings.values()];
}
