import type { ProductName } from '../../../shared/names/identify.ts';
import { indexTerms, queryTerms } from '../../../shared/names/terms.ts';
import type { CveSearch, Spelling } from '../../catalogue/cves/search.ts';
import { Postings, postingsFor } from './postings.ts';

export interface KnownSpelling extends ProductName {
  /** The lists of the terms that this spelling is found under. */
  terms: Postings[];
  /** The records that show it in `affected`; null if none ever did. */
  shownIn: Postings | null;
}

/** Which records name which vendors and products. Each spelling is normalised once, however many records use it. */
export class NameIndex {
  readonly spellings = new Map<string, KnownSpelling>();
  private readonly terms = new Map<string, Postings>();

  add(slot: number, search: CveSearch): void {
    for (const spelling of search.products) {
      const known = this.file(slot, spelling);
      known.shownIn ??= new Postings();
      known.shownIn.add(slot);
    }
    for (const spelling of search.spellings) this.file(slot, spelling);
  }

  /** A record matches the filter if it is in any of these lists. */
  matching(filter: { vendor?: string; product?: string }): Postings[] {
    return queryTerms(filter).flatMap((term) => this.terms.get(term) ?? []);
  }

  private file(slot: number, [vendor, product]: Spelling): KnownSpelling {
    const key = `${vendor ?? ''}\n${product}`;
    let known = this.spellings.get(key);
    if (!known) {
      const terms = indexTerms({ vendor, product }).map((term) => postingsFor(this.terms, term));
      known = { vendor, product, terms, shownIn: null };
      this.spellings.set(key, known);
    }
    for (const postings of known.terms) postings.add(slot);
    return known;
  }
}
