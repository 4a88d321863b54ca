import type { Feed } from '../../../shared/contract/feeds/names.ts';
import { compareText } from '../../../shared/text.ts';
import type { Place } from '../log/files.ts';
import { column, NONE } from './column.ts';
import type { Index } from './index-file.ts';
import { lastOfEach } from './last-of-each.ts';

export function addressOf(feed: Feed, id: string): string {
  return `${feed}/${id}`;
}

/** Maps a record's address to the place of its line in the segment, or to null for a deletion. */
export const ID_INDEX: Index<Place | null> = {
  name: 'ids',
  version: '1',
  createBuilder() {
    const feeds: Feed[] = [];
    const ids: string[] = [];
    const places = { offset: column(Float64Array), length: column() };

    const addressAt = (line: number): string => addressOf(feeds[line] as Feed, ids[line] as string);

    function* rows(): Generator<[address: string, json: string]> {
      const compare = (one: number, other: number): number =>
        feeds[one] === feeds[other]
          ? compareText(ids[one] as string, ids[other] as string)
          : compareText(addressAt(one), addressAt(other));
      for (const line of lastOfEach(ids.length, compare)) {
        const length = places.length.at(line);
        yield [addressAt(line), length === NONE ? 'null' : `[${places.offset.at(line)},${length}]`];
      }
    }

    return {
      add({ feed, id, record }, [offset, length]) {
        feeds.push(feed);
        ids.push(id);
        places.offset.push(offset);
        places.length.push(record ? length : NONE);
      },
      *finish() {
        yield;
        return { sorted: rows() };
      },
    };
  },
};
