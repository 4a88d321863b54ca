import { PACKAGE_FEED } from '../../../shared/contract/feeds/names.ts';
import { COVERED_ECOSYSTEM } from '../index-keys.ts';
import type { Store } from '../store/collections.ts';
import { distinctValues } from './list-records.ts';

const SOURCE = 'osv';

/** The ecosystems in which having no advisory means being clean: they have advisories, and a load of them has ended. */
export async function readCoveredEcosystems(store: Store): Promise<string[]> {
  const [held, state] = await Promise.all([
    distinctValues(store, PACKAGE_FEED, COVERED_ECOSYSTEM),
    store.sources.findOne({ _id: SOURCE }),
  ]);
  // Earlier releases noted only a success of the whole source.
  const loaded = state?.ecosystems ?? (state?.last_success_at ? held : []);
  return held.filter((ecosystem) => loaded.includes(ecosystem));
}

/** Call it once all of these ecosystems' advisories are committed. */
export async function noteCovered(store: Store, ecosystems: string[]): Promise<void> {
  const all = [...(await readCoveredEcosystems(store)), ...ecosystems];
  await store.sources.updateOne({ _id: SOURCE }, { $addToSet: { ecosystems: { $each: all } } }, { upsert: true });
}
