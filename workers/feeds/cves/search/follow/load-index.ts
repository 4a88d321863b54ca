import { setImmediate as nextTurn } from 'node:timers/promises';
import { CVE_SORTS } from '../../../../../shared/contract/feeds/cves/schema.ts';
import type { Log } from '../../../../../shared/server/process/log.ts';
import { searchEntriesAfter } from '../../../../catalogue/read/read-records.ts';
import type { Store } from '../../../../catalogue/store/collections.ts';
import { HAS_SPARE_CORE, openThread, type Thread } from '../../../../thread.ts';
import { CveIndex } from '../cve-index.ts';
import type { NameToRead, ReadName } from '../names/read-name.ts';

/** A smaller catalogue is indexed in less time than a thread takes to start. */
const THREAD_FROM_RECORDS = 10_000;
/** Its garbage is short-lived, and a young generation of the usual size would add 30 MB to the worker's peak. */
const NAME_THREAD = { minThreads: 1, resourceLimits: { maxYoungGenerationSizeMb: 6 } };

/** Indexes every CVE. Normalising names is a quarter of the work, so a worker thread does that in parallel. */
export async function loadIndex(store: Store, log: Log): Promise<CveIndex> {
  const index = new CveIndex();
  let settling: Promise<void> | undefined;
  let thread: Thread<NameToRead[], ReadName[]> | undefined;
  try {
    for await (const entries of searchEntriesAfter(store, 'cves', 0)) {
      for (const entry of entries) index.apply(entry);
      if (HAS_SPARE_CORE && index.docCount >= THREAD_FROM_RECORDS)
        thread ??= openThread(new URL('../names/name-thread.js', import.meta.url), log, NAME_THREAD);
      if (thread) settling = index.names.settleWith(thread.call, settling);
      else index.names.settle();
    }
    await settling;
  } finally {
    await thread?.stop();
  }
  await sortIndex(index);
  return index;
}

/** The first page in an order would otherwise sort the whole index, which a caller should not have to wait for. */
export async function sortIndex(index: CveIndex): Promise<void> {
  for (const sort of CVE_SORTS) {
    // Yield to the queries that wait while a worker replaces its index.
    await nextTurn();
    index.sortBy(sort);
  }
}

/** Brings an index that is in use up to date. Queries run between the batches. */
export async function updateIndex(store: Store, index: CveIndex, seq: number): Promise<void> {
  for await (const entries of searchEntriesAfter(store, 'cves', seq)) {
    for (const entry of entries) index.apply(entry);
    index.names.settle();
  }
}
