import { PACKAGE_FEED } from '../../../shared/contract/feeds/names.ts';
import type { Status } from '../../../shared/contract/service.ts';
import { currentSnapshot } from '../../../shared/server/stores/snapshot-store.ts';
import type { Store } from '../store/collections.ts';
import { countsOf, readHead } from '../store/history.ts';
import { readRebuild } from '../store/rebuilds.ts';
import { readEnablements } from '../store/sync-state.ts';
import { readCoveredEcosystems } from './coverage.ts';

export async function readStatus(store: Store, sourceNames: string[]): Promise<Status> {
  const [head, states, enablements, snapshot, packageSnapshot, ecosystems, { pending }] = await Promise.all([
    readHead(store),
    store.sources.find().toArray(),
    readEnablements(store),
    currentSnapshot(store.db),
    currentSnapshot(store.db, PACKAGE_FEED),
    readCoveredEcosystems(store),
    readRebuild(store),
  ]);
  const sources = sourceNames.map((name) => {
    const state = states.find((candidate) => candidate._id === name);
    // Until an ingest worker has taken a source on, nothing fetches it.
    const { enabled = false, waits_because: reason, warnings = [] } = enablements.get(name) ?? {};
    return {
      name,
      enabled,
      last_success_at: state?.last_success_at ?? null,
      last_error: enabled && reason ? `Waiting, because ${reason}` : (state?.last_error ?? null),
      warnings,
    };
  });
  return {
    counts: countsOf(head),
    sources,
    rebuild: pending.length > 0 ? pending.map(({ feed, done, total }) => ({ feed, done, total })) : null,
    snapshot_at: snapshot?.metadata.generated_at ?? null,
    package_snapshot_at: packageSnapshot?.metadata.generated_at ?? null,
    ecosystems,
  };
}
