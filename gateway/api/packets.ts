import { LRUCache } from 'lru-cache';
import type { EchoedRequest } from '../../shared/contract/envelope.ts';
import { readValues } from '../../shared/contract/read-values.ts';
import { type QueryRouteName, routeNamed } from '../../shared/contract/routes.ts';
import type { Meters } from '../operate/meters.ts';
import type { Dispatcher, SignedAnswer } from './dispatcher.ts';
import type { ClusterState } from './limiter.ts';

/** A served packet is at most 60 s old, counted from before it was signed until after it has travelled. */
const PACKET_LIFE_MS = 50_000;
const ENTRY_OVERHEAD_BYTES = 400;

export interface ServedPacket {
  body: Buffer;
  etag: string;
  /** Filled in by the first caller who accepts gzip. */
  gzipped?: Promise<Buffer>;
}

export type GetPacket = (
  route: QueryRouteName,
  request: EchoedRequest,
  cluster: ClusterState,
  requestId?: string,
) => ServedPacket | Promise<ServedPacket>;

/**
 * Signed packets, from the cache or a worker. A cache key holds the catalogue's head and the signing key's id, so
 * nothing is ever invalidated: after a change the old entries are simply not asked for.
 */
export function createPackets(ask: Dispatcher['ask'], cacheBytes: number, meters: Meters | null): GetPacket {
  const inFlight = new Map<string, Promise<ServedPacket>>();
  const cache = new LRUCache<string, ServedPacket>({
    maxSize: Math.max(1, cacheBytes),
    maxEntrySize: Math.max(1, Math.floor(cacheBytes / 8)),
    ttl: PACKET_LIFE_MS,
    // The extra third is room for the gzipped copy.
    sizeCalculation: (packet, key) => Math.ceil(packet.body.length * 1.33) + key.length + ENTRY_OVERHEAD_BYTES,
  });

  async function askWorker(...[route, request, cluster, requestId]: Parameters<GetPacket>): Promise<SignedAnswer> {
    // A bad value is refused here, without troubling a worker.
    readValues(route, request);
    return ask({ route, request, requestId }, cluster);
  }

  async function fill(key: string, answering: Promise<SignedAnswer>, cluster: ClusterState): Promise<ServedPacket> {
    try {
      const { body, etag, keyId } = await answering;
      const packet = { body, etag };
      if (keyId === cluster.signingKeyId) cache.set(key, packet);
      return packet;
    } finally {
      inFlight.delete(key);
    }
  }

  return (route, request, cluster, requestId) => {
    if (!cluster.head || routeNamed(route).isVolatile?.(request.query))
      return askWorker(route, request, cluster, requestId);
    const key = `${cluster.head} ${cluster.signingKeyId} ${requestKey(request)}`;
    const cached = cache.get(key);
    const known = cached ?? inFlight.get(key);
    meters?.cache.inc({ result: cached ? 'hit' : known ? 'shared' : 'miss' });
    if (known) return known;
    const filling = fill(key, askWorker(route, request, cluster, requestId), cluster);
    inFlight.set(key, filling);
    return filling;
  };
}

function requestKey({ path, query, view }: EchoedRequest): string {
  const names = Object.keys(query).sort();
  return JSON.stringify([path, view, names, names.map((name) => query[name])]);
}
