import { flatMap } from '../../../../shared/flat-map.ts';
import type { RecordFact } from '../../../feeds/cves/record-facts.ts';
import { type Fields, textsOf } from '../../files/fields.ts';

/** What the `tags` of a record's containers, or of NVD's `cveTags`, say about it. */
export function readRecordTags(holders: Fields[]): Pick<RecordFact, 'disputed' | 'unsupported'> {
  const tags = flatMap(holders, (holder) => textsOf(holder.tags));
  return { disputed: tags.includes('disputed'), unsupported: tags.includes('unsupported-when-assigned') };
}
