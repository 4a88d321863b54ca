import type { Reference } from '../../../../shared/contract/feeds/cves/schema.ts';
import { mergeReferences } from '../../../feeds/cves/merge/references.ts';
import { type Fields, textOf, textsOf } from '../../files/fields.ts';

export function readReferences(references: Fields[]): Reference[] {
  return mergeReferences(references.map(({ url, tags }) => ({ url: textOf(url) ?? '', tags: readTags(tags) })));
}

/** NVD's `Vendor Advisory` is the CVE List's `vendor-advisory`. Tags with `x_` are a publisher's own bookkeeping. */
function readTags(tags: unknown): string[] {
  return textsOf(tags)
    .filter((tag) => !tag.startsWith('x_'))
    .map((tag) => tag.toLowerCase().replace(/[ /]+/g, '-'));
}
