import type { Cve, Severity } from '../../../shared/contract/cve.ts';
import type { FeedModel, RecordForms } from '../feed-model.ts';
import { term } from '../terms.ts';
import { epssOverlay } from './epss-overlay.ts';
import { toCveItem } from './item.ts';
import { mergeCve } from './merge.ts';
import { sampleCves } from './sample.ts';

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
  async prepare(subjects, neighbours) {
    const terms = subjects.map(({ id }) => term('cve', id));
    const gangs = await neighbours.filedUnder('gangs', terms);
    const advisories = await neighbours.filedUnder('advisories', terms);
    return ({ id, facts }) => {
      const naming = (filed: typeof gangs): string[] => filed.get(term('cve', id))?.map((record) => record.id) ?? [];
      const cve = mergeCve(id, facts, { gangs: naming(gangs), advisories: naming(advisories) });
      return cve && toForms(cve);
    };
  },
  overlay: epssOverlay,
  sample: () => sampleCves().map((cve) => ({ id: cve.id, forms: toForms(cve) })),
};

function toForms(cve: Cve): RecordForms {
  return { full: cve, item: toCveItem(cve), search: toSearch(cve) };
}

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
