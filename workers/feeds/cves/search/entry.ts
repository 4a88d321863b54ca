import type { Cve } from '../../../../shared/contract/feeds/cves/schema.ts';
import { flatMap } from '../../../../shared/flat-map.ts';
import { words } from '../../../../shared/names/fold.ts';
import { nicknameKey } from '../../../../shared/names/nicknames.ts';
import { flag } from '../../../../shared/query/node.ts';

export const PASSAGE_BREAK = '|';

export type Spelling = [vendor: string | null, product: string];

/** What a query worker indexes of a record. Names stay as spelled, so that a new alias needs no import. */
export interface CveSearch {
  published: number | null;
  modified: number | null;
  /** Absent from what an earlier release stored, until the record is rebuilt. */
  kevAdded?: number | null;
  cvss: number | null;
  rejected: boolean;
  flags: string[];
  /** The names shown in `affected`. */
  products: Spelling[];
  /** The sources' other spellings of the names in `products`. */
  spellings: Spelling[];
  /** The folded words of the title, the description, the nicknames and each product's name, space-separated. */
  text: string;
}

export function toSearch(cve: Cve): CveSearch {
  return {
    published: cve.published_at ? Date.parse(cve.published_at) : null,
    modified: cve.modified_at ? Date.parse(cve.modified_at) : null,
    kevAdded: cve.kev_added_at ? Date.parse(cve.kev_added_at) : null,
    cvss: cve.cvss?.score ?? null,
    rejected: cve.state === 'rejected',
    flags: flagsOf(cve),
    products: cve.affected.map((entry) => [entry.vendor, entry.product]),
    spellings: otherSpellings(cve),
    text: textOf(cve),
  };
}

function flagsOf(cve: Cve): string[] {
  return [
    flag('severity', cve.severity),
    flag('kev', cve.kev),
    flag('exploit', cve.exploit),
    flag('ransomware', cve.ransomware),
    flag('patch', cve.patch.status),
    ...cve.cwes.map((cwe) => flag('cwe', cwe)),
    ...cve.gangs.map((gang) => flag('gang', gang)),
  ];
}

function otherSpellings(cve: Cve): Spelling[] {
  const spellings = new Map<string, Spelling>();
  for (const { vendor, product } of flatMap(cve.affected, (entry) => entry.statements)) {
    if (product) spellings.set(`${vendor}\n${product}`, [vendor, product]);
  }
  for (const { vendor, product } of cve.affected) spellings.delete(`${vendor}\n${product}`);
  return [...spellings.values()];
}

function textOf({ title, description, nicknames, affected }: Cve): string {
  // A nickname is also indexed as one word, so that "citrixbleed" finds "Citrix Bleed".
  const names = new Set(flatMap(nicknames, (name) => [words(name).join(' '), nicknameKey(words(name))]));
  const passages = [
    title,
    description,
    ...names,
    ...affected.map(({ vendor, product }) => `${vendor ?? ''} ${product}`),
  ];
  const folded = passages.map((passage) => words(passage ?? '').join(' '));
  return folded.filter(Boolean).join(` ${PASSAGE_BREAK} `);
}
