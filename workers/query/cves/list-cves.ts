import type { TypedFastBitSet } from 'typedfastbitset';
import type { Values } from '../../../shared/contract/routes.ts';
import type { Canonical } from '../../../shared/envelope/canonical.ts';
import { ThreatsealError } from '../../../shared/errors.ts';
import type { ReadTexts } from '../../catalogue/read-records.ts';
import { listData, pagingOf } from '../list-data.ts';
import type { CveIndex } from './cve-index.ts';
import type { Follower } from './follower.ts';

const MAX_ATTEMPTS = 8;

export async function listCves(
  values: Values<'listCves'>,
  head: string | null,
  cves: Follower,
  readItems: ReadTexts,
): Promise<Canonical> {
  const paging = pagingOf(values);
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const index = await cves.indexAt(attempt === 0 ? head : null);
    const { records, total } = index.page(select(index, values), paging.offset, paging.limit);
    const stored = await readItems(
      'cves',
      records.map((record) => record.id),
    );
    // A record that changed after it was indexed may no longer match, so the page is then chosen again.
    const items = stored.flatMap((found, place) =>
      found?.text && found.seq === records[place]?.seq ? [found.text] : [],
    );
    if (items.length === records.length) return listData(items, total, paging);
  }
  throw new ThreatsealError('unavailable', 'These records are being rewritten right now.');
}

function select(
  index: CveIndex,
  { vendor, product, severity, kev, exploit, since }: Values<'listCves'>,
): TypedFastBitSet {
  const matches = index.listed.clone();
  if (vendor !== undefined || product !== undefined)
    matches.intersection(index.union(index.names.matching({ vendor, product })));
  if (severity) matches.intersection(index.withFlag(...severity.map((band) => `severity:${band}`)));
  if (kev !== undefined) matches.intersection(index.withFlag(`kev:${kev}`));
  if (exploit !== undefined) matches.intersection(index.withFlag(`exploit:${exploit}`));
  if (since) matches.intersection(index.publishedSince(Date.parse(since)));
  return matches;
}
