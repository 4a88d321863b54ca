import type { AffectedEntry, Cve, Statement } from '../../shared/contract/cve.ts';
import { shorten } from '../../shared/text.ts';
import { forEachBreathing } from './breathe.ts';
import type { LineWriter, Place } from './files.ts';
import { cpeIdentifier, purlIdentifier } from './identifiers.ts';

/** What a finding shows of a record. */
export type Headline = Pick<
  Cve,
  'id' | 'severity' | 'cvss' | 'epss' | 'kev' | 'exploit' | 'ransomware' | 'gangs' | 'title'
>;

/** One affected entry of one record. `own` is false when only a statement in it has the spelling. */
export type Posting = [id: string, own: boolean, headline: Place, entry: Place];

/**
 * A name as written, where its postings are, and how many entries have it as their own.
 * A CPE or a purl is a `product` whose `vendor` is false.
 */
export type Spelling = [vendor: string | null | false, product: string, postings: Place, owners: number];

type Listed = { id: string; headline: Place };
type Mention = { record: Listed; entry: Place; own: boolean };

const TITLE_LENGTH = 120;

export interface ProductIndexer {
  /** Null for a deletion. */
  add(id: string, record: Cve | null): void;
  finish(): Promise<Spelling[]>;
}

/** Copies out what a check needs, so that a product's entries can be read without their records. */
export function createProductIndexer(products: LineWriter): ProductIndexer {
  const mentions = new Map<string, Mention[]>();
  const latest = new Map<string, Listed>();

  function add(id: string, cve: Cve | null): void {
    latest.delete(id);
    if (!cve || cve.state === 'rejected' || cve.affected.length === 0) return;
    const record = { id, headline: products.add(JSON.stringify(headlineOf(cve))) };
    latest.set(id, record);
    for (const affected of cve.affected) {
      const entry = products.add(JSON.stringify(withoutIdentifiers(affected)));
      spellingsOf(affected).forEach((spelling, at) => {
        const mention = { record, entry, own: at === 0 };
        if (!mentions.get(spelling)?.push(mention)) mentions.set(spelling, [mention]);
      });
    }
  }

  async function finish(): Promise<Spelling[]> {
    const spellings: Spelling[] = [];
    await forEachBreathing(mentions, ([spelling, all]) => {
      const live = all.filter(({ record }) => latest.get(record.id) === record);
      if (live.length === 0) return;
      const postings = live.map(({ record, entry, own }): Posting => [record.id, own, record.headline, entry]);
      const [vendor, product] = JSON.parse(spelling);
      spellings.push([vendor, product, products.add(JSON.stringify(postings)), live.filter(({ own }) => own).length]);
    });
    mentions.clear();
    return spellings;
  }

  return { add, finish };
}

function headlineOf({ id, severity, cvss, epss, kev, exploit, ransomware, gangs, title, summary }: Cve): Headline {
  const shown = title ?? (summary && shorten(summary, TITLE_LENGTH));
  return { id, title: shown, severity, cvss, epss, kev, exploit, ransomware, gangs };
}

function withoutIdentifiers(entry: AffectedEntry): AffectedEntry {
  return { ...entry, statements: entry.statements.map((statement) => ({ ...statement, cpes: [], purl: null })) };
}

/** The entry's own name comes first. */
function spellingsOf(entry: AffectedEntry): string[] {
  const names = [entry, ...entry.statements].flatMap(({ vendor, product }) => (product ? [[vendor, product]] : []));
  const identifiers = entry.statements.flatMap(identifiersOf).map((identifier) => [false, identifier]);
  return [...new Set([...names, ...identifiers].map((spelling) => JSON.stringify(spelling)))];
}

function identifiersOf({ cpes, purl }: Statement): string[] {
  return [...cpes.map(cpeIdentifier), purl && purlIdentifier(purl)].flatMap((identifier) => identifier || []);
}
