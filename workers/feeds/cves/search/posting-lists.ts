import { addAll, addDoc, borrowedDocSet, type DocSet, emptyDocSet } from './doc-set.ts';
import { withRoom } from './with-room.ts';

/** A list this long becomes a bitset, which is then about as small and far quicker to combine. */
const DENSE_FROM = 8192;
const BLOCK_BITS = 18;
const BLOCK_MASK = 2 ** BLOCK_BITS - 1;
const LONGEST_CHUNK = 256;

/** The fields of a list's header. `FIRST` is its first chunk's address or, once it is dense, its index in `bitsets`. */
const [COUNT, FIRST, END, ROOM] = [0, 1, 2, 3];

type ChunkVisitor = (block: Int32Array, start: number, end: number) => void;

/**
 * Numbered lists of documents. A catalogue has half a million, nearly all short, so they share a pool rather than each
 * being an object. A list is a chain of ever longer chunks, each of which ends with the address of the next.
 */
export class PostingLists {
  private lists = new Int32Array(0);
  private readonly blocks: Int32Array[] = [];
  private nextAddress = 0;
  private readonly bitsets: DocSet[] = [];

  /** A repeat of the list's last document is ignored. True if this one has made the list dense. */
  add(list: number, doc: number): boolean {
    const at = 4 * list;
    if (at + 4 > this.lists.length) this.lists = withRoom(this.lists, at + 4);
    const { lists } = this;
    const count = lists[at + COUNT] as number;
    if (count === DENSE_FROM) {
      addDoc(this.bitsets[lists[at + FIRST] as number] as DocSet, doc);
      return false;
    }
    if (count > 0 && this.read((lists[at + END] as number) - 1) === doc) return false;
    if (lists[at + ROOM] === 0) this.addChunk(at, count);
    this.write((lists[at + END] as number)++, doc);
    (lists[at + ROOM] as number)--;
    lists[at + COUNT] = count + 1;
    if (count + 1 < DENSE_FROM) return false;
    const bitset = emptyDocSet(doc);
    this.visitChunks(at, addEach(bitset));
    lists[at + FIRST] = this.bitsets.push(bitset) - 1;
    return true;
  }

  isEmpty(list: number): boolean {
    return !this.lists[4 * list + COUNT];
  }

  /** Whether any of the list's documents is in `docs`. */
  meets(list: number, docs: DocSet): boolean {
    const bitset = this.bitsetOf(list);
    if (bitset) return bitset.intersects(docs);
    let isMet = false;
    this.visitChunks(4 * list, (block, start, end) => {
      for (let place = start; place < end && !isMet; place++) isMet = docs.has(block[place] as number);
    });
    return isMet;
  }

  /** The entries that `inAny` reads for these lists. A bitset has one for each 32 documents. */
  entriesIn(lists: number[], docCount: number): number {
    return lists.reduce(
      (sum, list) => sum + (this.bitsetOf(list) ? docCount >>> 5 : (this.lists[4 * list + COUNT] ?? 0)),
      0,
    );
  }

  visit(list: number, visitor: (doc: number) => void): void {
    const bitset = this.bitsetOf(list);
    if (bitset) bitset.forEach(visitor);
    else
      this.visitChunks(4 * list, (block, start, end) => {
        for (let place = start; place < end; place++) visitor(block[place] as number);
      });
  }

  /** The documents in any of the lists. The set is read-only, and valid until the next call on any `PostingLists`. */
  inAny(lists: number[], docCount: number): DocSet {
    const only = lists.length === 1 && this.bitsetOf(lists[0] as number);
    if (only) return only;
    const set = borrowedDocSet(docCount);
    const add = addEach(set);
    for (const list of lists) {
      const bitset = this.bitsetOf(list);
      if (bitset) addAll(set, bitset);
      else this.visitChunks(4 * list, add);
    }
    return set;
  }

  private bitsetOf(list: number): DocSet | undefined {
    const isDense = this.lists[4 * list + COUNT] === DENSE_FROM;
    return isDense ? this.bitsets[this.lists[4 * list + FIRST] as number] : undefined;
  }

  private visitChunks(at: number, visitor: ChunkVisitor): void {
    const count = this.lists[at + COUNT] ?? 0;
    for (let seen = 0, address = this.lists[at + FIRST] ?? 0; seen < count; ) {
      const block = this.blocks[address >>> BLOCK_BITS] as Int32Array;
      const start = address & BLOCK_MASK;
      const length = Math.min(chunkLength(seen), count - seen);
      visitor(block, start, start + length);
      address = block[start + length] as number;
      seen += length;
    }
  }

  private addChunk(at: number, count: number): void {
    const length = chunkLength(count);
    if (this.nextAddress + length + 1 > this.blocks.length << BLOCK_BITS)
      this.nextAddress = (this.blocks.push(new Int32Array(BLOCK_MASK + 1)) - 1) << BLOCK_BITS;
    if (count === 0) this.lists[at + FIRST] = this.nextAddress;
    else this.write(this.lists[at + END] as number, this.nextAddress);
    this.lists[at + END] = this.nextAddress;
    this.lists[at + ROOM] = length;
    this.nextAddress += length + 1;
  }

  private read(address: number): number {
    return (this.blocks[address >>> BLOCK_BITS] as Int32Array)[address & BLOCK_MASK] as number;
  }

  private write(address: number, value: number): void {
    (this.blocks[address >>> BLOCK_BITS] as Int32Array)[address & BLOCK_MASK] = value;
  }
}

function chunkLength(docsBefore: number): number {
  return Math.min(docsBefore + 3, LONGEST_CHUNK);
}

/** The set must have room for every document. */
function addEach({ words }: DocSet): ChunkVisitor {
  return (block, start, end) => {
    for (let place = start; place < end; place++) {
      const doc = block[place] as number;
      words[doc >>> 5] = (words[doc >>> 5] as number) | (1 << doc);
    }
  };
}
