import { filterReadings } from '../../../../../shared/names/installed/filter.ts';
import { Dictionary } from '../dictionary.ts';
import type { DocSet } from '../doc-set.ts';
import type { CveSearch, Spelling } from '../entry.ts';
import { type NamedDocs, NameFacet } from '../facets/name-facet.ts';
import { PostingLists } from '../posting-lists.ts';
import { type NameToRead, type ReadName, readName } from './read-name.ts';

/** Normalises names on another thread. Null if that failed. */
export type ReadNames = (names: NameToRead[]) => Promise<ReadName[] | null>;

interface Pending {
  /** Spellings still to be normalised: new ones, and those shown in `affected` for the first time. */
  unread: Map<number, NameToRead>;
  /** Pairs of spelling and document, flattened, that are not yet in `postings`. */
  uses: number[];
}

/**
 * Which records name which vendors and products. Each spelling is normalised once, however many records use it, and
 * what has been added is found only after `settle`.
 */
export class NameIndex implements NamedDocs {
  /** The `ProductEntry` of each spelling that some record shows, as JSON, by the spelling's number. */
  readonly productEntries = new Map<number, string>();
  /** For each spelling, the documents that show it in `affected`. */
  readonly shownIn = new PostingLists();
  readonly terms = new Dictionary();
  /** For each term, the documents that it finds. */
  readonly postings = new PostingLists();
  readonly vendors: NameFacet = new NameFacet(this);
  readonly products: NameFacet = new NameFacet(this);
  private readonly listed: DocSet;
  private readonly spellings = new Dictionary();
  /** By spelling: the terms that it is found under. */
  private readonly termsOf = new PostingLists();
  private pending: Pending = { unread: new Map(), uses: [] };

  constructor(listed: DocSet) {
    this.listed = listed;
  }

  add(doc: number, search: CveSearch): void {
    for (const spelling of search.products) this.shownIn.add(this.note(doc, spelling, true), doc);
    for (const spelling of search.spellings) this.note(doc, spelling, false);
  }

  /** As `settle`, with the names normalised by `readNames`. It takes effect after `earlier`, the call before it. */
  async settleWith(readNames: ReadNames, earlier?: Promise<void>): Promise<void> {
    const { unread, uses } = this.takePending();
    const [results] = await Promise.all([readNames([...unread.values()]), earlier]);
    this.accept(unread, results);
    this.postUses(uses);
  }

  settle(): void {
    const { unread, uses } = this.takePending();
    this.accept(unread, null);
    this.postUses(uses);
  }

  matching(filter: { vendor?: string; product?: string }, docCount: number): DocSet {
    return this.postings.inAny(this.termsFor(filter), docCount);
  }

  findsListed(filter: { vendor?: string; product?: string }): boolean {
    return this.termsFor(filter).length > 0;
  }

  visitDocs(term: number, visitor: (doc: number) => void): void {
    this.postings.visit(term, visitor);
  }

  isListed(doc: number): boolean {
    return this.listed.has(doc);
  }

  isInUse(spelling: number): boolean {
    return this.shownIn.meets(spelling, this.listed);
  }

  /** The terms of the filter's first reading that finds a listed record. A term can be known and find none. */
  private termsFor(filter: { vendor?: string; product?: string }): number[] {
    for (const reading of filterReadings(filter)) {
      const terms = reading.flatMap((term) => this.terms.find(term));
      if (terms.some((term) => this.postings.meets(term, this.listed))) return terms;
    }
    return [];
  }

  private note(doc: number, [vendor, product]: Spelling, isShown: boolean): number {
    const known = this.spellings.size;
    const spelling = this.spellings.intern(`${vendor ?? ''}\n${product}`);
    if (spelling === known || (isShown && this.shownIn.isEmpty(spelling)))
      this.pending.unread.set(spelling, [vendor, product, isShown]);
    this.pending.uses.push(spelling, doc);
    return spelling;
  }

  private takePending(): Pending {
    const { pending } = this;
    this.pending = { unread: new Map(), uses: [] };
    return pending;
  }

  private postUses(uses: number[]): void {
    let doc = 0;
    const post = (term: number): void => {
      this.postings.add(term, doc);
      this.vendors.addTerm(doc, term, this.listed.has(doc));
      this.products.addTerm(doc, term, this.listed.has(doc));
    };
    for (let place = 0; place < uses.length; place += 2) {
      doc = uses[place + 1] as number;
      this.termsOf.visit(uses[place] as number, post);
    }
  }

  private accept(names: Map<number, NameToRead>, results: ReadName[] | null): void {
    for (const [place, [spelling, name]] of [...names].entries()) {
      const [terms, entry, asVendor, label, asProduct] = results?.[place] ?? readName(name);
      if (entry) this.productEntries.set(spelling, entry);
      if (asVendor) this.vendors.learn(spelling, name[0] ?? '', asVendor);
      if (asProduct) this.products.learn(spelling, label, asProduct);
      if (this.termsOf.isEmpty(spelling))
        for (const term of this.terms.internWords(terms)) this.termsOf.add(spelling, term);
    }
  }
}
