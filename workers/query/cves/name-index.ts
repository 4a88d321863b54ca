import { words } from '../../../shared/names/fold.ts';
import { identifyProducts, type ProductName } from '../../../shared/names/identify.ts';
import { isPlaceholder } from '../../../shared/names/placeholder.ts';
import { indexTerms, queryTerms } from '../../../shared/names/terms.ts';
import type { CveSearch, Spelling } from '../../catalogue/cves/search.ts';
import { Postings, postingsFor } from './postings.ts';

/** A name that some record shows in `affected`, with what the list of products needs of it. */
export interface ShownName extends ProductName {
  records: Postings;
  queryTerms: string[];
  /** Its words, each between spaces. */
  searchable: string;
}

interface KnownSpelling {
  /** The lists of the terms that it is found under. */
  terms: Postings[];
  shownIn: Postings | null;
}

/** Which records name which vendors and products. Each spelling is normalised once, however many records use it. */
export class NameIndex {
  /** The shown names of each product, by its key. */
  readonly products = new Map<string, ShownName[]>();
  private readonly spellings = new Map<string, KnownSpelling>();
  private readonly terms = new Map<string, Postings>();

  add(slot: number, search: CveSearch): void {
    for (const spelling of search.products) {
      const known = this.file(slot, spelling);
      known.shownIn ??= this.show(spelling);
      known.shownIn.add(slot);
    }
    for (const spelling of search.spellings) this.file(slot, spelling);
  }

  /** A record matches the filter if it is in any of these lists. */
  matching(filter: { vendor?: string; product?: string }): Postings[] {
    return this.under(queryTerms(filter));
  }

  under(terms: string[]): Postings[] {
    return terms.flatMap((term) => this.terms.get(term) ?? []);
  }

  private file(slot: number, [vendor, product]: Spelling): KnownSpelling {
    const key = `${vendor ?? ''}\n${product}`;
    let known = this.spellings.get(key);
    if (!known) {
      known = { terms: indexTerms({ vendor, product }).map((term) => postingsFor(this.terms, term)), shownIn: null };
      this.spellings.set(key, known);
    }
    for (const postings of known.terms) postings.add(slot);
    return known;
  }

  /** Done as each name arrives: for all of them at once it would hold up a worker for seconds. */
  private show([vendor, product]: Spelling): Postings {
    const records = new Postings();
    const key = isPlaceholder(product) ? undefined : identifyProducts({ vendor, product })[0]?.key;
    if (key === undefined) return records;
    const searchable = ['', ...words(`${vendor ?? ''} ${product}`), ''].join(' ');
    const name = {
      vendor,
      product,
      records,
      searchable,
      queryTerms: queryTerms({ vendor: vendor ?? undefined, product }),
    };
    this.products.set(key, [...(this.products.get(key) ?? []), name]);
    return records;
  }
}
