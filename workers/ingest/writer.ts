import type { Context } from '../../shared/server/process/context.ts';
import type { Baseline } from '../catalogue/events/baseline.ts';
import type { Catalogue, FactDocument } from '../catalogue/store/collections.ts';
import { type Applied, applyFacts } from '../catalogue/write/apply-facts.ts';
import { HAS_SPARE_CORE, openThread } from '../thread.ts';
import type { Source } from './source.ts';
import type { Batch } from './writer-thread.ts';

const THREAD_IDLE_MS = 10_000;

/** Applies one batch of a load. */
export type WriteBatch = (
  source: Source,
  facts: FactDocument[],
  isLong: boolean,
  baseline: Baseline | null,
) => Promise<Applied>;

export function writeHere(store: Catalogue): WriteBatch {
  return (source, facts, _isLong, baseline) => applyFacts(store, facts, source.isDrift, baseline);
}

/** Merging a batch costs as much as parsing it, so a long load merges and writes on a second core. */
export function writeInThread(store: Catalogue, { servers, log, resources }: Context): WriteBatch {
  const here = writeHere(store);
  const options = { minThreads: 0, idleTimeout: THREAD_IDLE_MS, workerData: servers.mongodbUri };
  const thread = openThread<Batch, Applied>(new URL('writer-thread.js', import.meta.url), log, options);
  resources.keep(thread, thread.stop);

  return async (source, facts, isLong, baseline) => {
    const driftsAs = source.isDrift ? source.name : null;
    // A thread takes most of a second to start and about 100 MB to run, so only a long load gets one.
    const applied = HAS_SPARE_CORE && isLong ? await thread.call({ driftsAs, facts, baseline }) : null;
    // Applying a batch is idempotent. A lasting fault is thrown by this second try, with its error class intact.
    return applied ?? here(source, facts, isLong, baseline);
  };
}
