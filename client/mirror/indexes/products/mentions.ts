import { compareText } from '../../../../shared/text.ts';
import type { Place } from '../../log/files.ts';
import { column, NONE } from '../column.ts';
import { lastOfEach } from '../last-of-each.ts';
import type { StoredPosting } from './format.ts';

/** Which entries of which records have each spelling. Spellings, records and entries are numbered from 0. */
export interface Mentions {
  /** It replaces any earlier record of this id. One that gets no entries needs no headline. */
  startRecord(id: string, headline?: Place): void;
  /** An entry of the record last started. */
  startEntry(place: Place): void;
  /** Notes that the entry last started has this spelling, once however often it is called. The first is its own. */
  add(spelling: number): void;
  /** Call it only after the last record. */
  postings(spelling: number): StoredPosting[];
}

/** A catalogue has millions of mentions, so they are kept as columns of numbers: objects take five times the memory. */
export function createMentions(): Mentions {
  const ids: string[] = [];
  let isLatest: Uint8Array | undefined;
  const records = { offset: column(Float64Array), length: column() };
  const entries = { record: column(), offset: column(Float64Array), length: column(), firstMention: column() };
  /** A spelling's mentions are a chain, from its last through each one's `previous`. */
  const mentions = { entry: column(), previous: column() };
  const lastMention: number[] = [];

  return {
    startRecord(id, [offset, length] = [NONE, NONE]) {
      ids.push(id);
      records.offset.push(offset);
      records.length.push(length);
    },
    startEntry([offset, length]) {
      entries.record.push(ids.length - 1);
      entries.offset.push(offset);
      entries.length.push(length);
      entries.firstMention.push(mentions.entry.size());
    },
    add(spelling) {
      const entry = entries.record.size() - 1;
      const previous = lastMention[spelling] ?? NONE;
      if (previous >= entries.firstMention.at(entry)) return;
      lastMention[spelling] = mentions.entry.size();
      mentions.entry.push(entry);
      mentions.previous.push(previous);
    },
    postings(spelling) {
      isLatest ??= markLatest(ids);
      const postings: StoredPosting[] = [];
      for (let at = lastMention[spelling] ?? NONE; at !== NONE; at = mentions.previous.at(at)) {
        const entry = mentions.entry.at(at);
        const record = entries.record.at(entry);
        const id = ids[record];
        if (!id || !isLatest[record]) continue;
        postings.push({
          id,
          own: at === entries.firstMention.at(entry),
          headline: [records.offset.at(record), records.length.at(record)],
          entry: [entries.offset.at(entry), entries.length.at(entry)],
        });
      }
      return postings.reverse();
    },
  };
}

function markLatest(ids: string[]): Uint8Array {
  const marks = new Uint8Array(ids.length);
  const compare = (one: number, other: number): number => compareText(ids[one] as string, ids[other] as string);
  for (const record of lastOfEach(ids.length, compare)) marks[record] = 1;
  return marks;
}
