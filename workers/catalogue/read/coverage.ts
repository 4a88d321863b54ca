import { PACKAGE_FEED } from '../../../shared/contract/feeds/names.ts';
import { COVERED_ECOSYSTEM, term } from '../index-keys.ts';
import type { SourceDocument, Store } from '../store/collections.ts';
import { distinctValues, hasRecords } from './list-records.ts';

const SOURCE = 'osv';

/** The ecosystems in which having no advisory means being clean: they have advisories, and a load of them has ended. */
export async function readCoveredEcosystems(store: Store): Promise<string[]> {
  const [held, state] = await Promise.all([
    distinctValues(store, PACKAGE_FEED, COVERED_ECOSYSTEM),
    store.sources.findOne({ _id: SOURCE }),
  ]);
  return held.filter((ecosystem) => hasLoaded(state, ecosystem));
}

export async function isCovered(store: Store, ecosystem: string): Promise<boolean> {
  const [isHeld, state] = await Promise.all([
    hasRecords(store, PACKAGE_FEED, { anyOf: [[term(COVERED_ECOSYSTEM, ecosystem)]] }),
    store.sources.findOne({ _id: SOURCE }),
  ]);
  return isHeld && hasLoaded(state, ecosystem);
}

/** Earlier releases noted only a success of the whole source. */
function hasLoaded(state: SourceDocument | null, ecosystem: string): boolean {
  return state?.ecosystems?.includes(ecosystem) ?? Boolean(state?.last_success_at);
}

/** Call it once all of these ecosystems' advisories are committed. */
export async function noteCovered(store: Store, ecosystems: string[]): Promise<void> {
  const all = [...(await readCoveredEcosystems(store)), ...ecosystems];
  await store.sources.updateOne({ _id: SOURCE }, { $addToSet: { ecosystems: { $each: all } } }, { upsert: true });
}
