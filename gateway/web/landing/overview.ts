import { LRUCache } from 'lru-cache';
import type { Db } from 'mongodb';
import type { Feed } from '../../../shared/contract/feeds/names.ts';
import type { Status } from '../../../shared/contract/service.ts';
import type { ClusterState } from '../../api/limits/limiter.ts';
import type { Services } from '../../api/serve.ts';

const KEPT_MS = 5000;

/** What the landing page and the explorer say of the catalogue as a whole. */
export interface Overview {
  /** Null while no worker answers. */
  status: Status | null;
  samples: Feed[];
}

export type ReadOverview = (cluster: ClusterState) => Promise<Overview>;

/** Caches the overview for a few seconds, so that visitors add no load on the workers. */
export function createOverview(services: Services): ReadOverview {
  const cache = new LRUCache<'overview', Overview, ClusterState>({
    max: 1,
    ttl: KEPT_MS,
    async fetchMethod(_key, _stale, { context: cluster }) {
      const [status, samples] = await Promise.all([
        readStatus(services, cluster).catch(() => null),
        readSampleFeeds(services.db),
      ]);
      return { status, samples };
    },
  });
  return (cluster) => cache.forceFetch('overview', { context: cluster });
}

async function readStatus(services: Services, cluster: ClusterState): Promise<Status> {
  const packet = await services.getPacket('getStatus', { path: '/intel/status', query: {} }, cluster);
  return JSON.parse(packet.body.toString()).manifest.data;
}

/** The feeds that hold the built-in sample, which the workers note in the catalogue's head. */
async function readSampleFeeds(db: Db): Promise<Feed[]> {
  return (await db.collection<{ _id: 'head'; samples?: Feed[] }>('meta').findOne({ _id: 'head' }))?.samples ?? [];
}
