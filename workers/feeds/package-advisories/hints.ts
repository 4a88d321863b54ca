import { PACKAGE_FEED } from '../../../shared/contract/feeds/names.ts';
import {
  ECOSYSTEMS_SETTING,
  findEcosystem,
  withoutRelease,
} from '../../../shared/contract/feeds/package-advisories/ecosystems.ts';
import type { Values } from '../../../shared/contract/routes.ts';
import { isCovered } from '../../catalogue/read/coverage.ts';
import { hasRecords } from '../../catalogue/read/list-records.ts';
import type { Store } from '../../catalogue/store/collections.ts';
import { MAX_HINTS, missingSource, quote } from '../../query/hints.ts';
import { ecosystemTerm } from './index-keys.ts';

/** Why an empty list is no all-clear. A name gets no hint, because most packages rightly have no advisory. */
export async function explainEmpty(store: Store, { ecosystem }: Values<'listPackageAdvisories'>): Promise<string[]> {
  if (!ecosystem) return missingSource(store, 'Every package advisory', ['osv']);
  const hints = await Promise.all(ecosystem.slice(0, MAX_HINTS).map((asked) => explainEcosystem(store, asked)));
  return [...new Set(hints.flat())];
}

async function explainEcosystem(store: Store, asked: string): Promise<string[]> {
  const name = findEcosystem(withoutRelease(asked)) ?? asked;
  if (!(await isCovered(store, name)))
    return [
      `This service has not loaded the advisories of ${name} in full, so an empty list clears nothing. /intel/status lists the ecosystems that it covers, and the operator chooses them with ${ECOSYSTEMS_SETTING}.`,
    ];
  if (await hasRecords(store, PACKAGE_FEED, { anyOf: [[ecosystemTerm(asked)]] })) return [];
  return [
    `No advisory names the release ${quote(asked)}. The advisories of ecosystem=${name} show how its releases are written.`,
  ];
}
