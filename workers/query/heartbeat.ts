import type { Redis } from 'ioredis';
import { HEAD_KEY, HEARTBEAT_LIFE_MS, publishHead, SIGNER_KEY } from '../../shared/server/head.ts';
import { readHead } from '../catalogue/history.ts';
import type { Store } from '../catalogue/store.ts';

export interface Heartbeat {
  /** Tells the gateways that a worker is running, and which key it signs with. */
  announce(): Promise<void>;
  /** A writer can die between its commit and its publishing, and Redis can be wiped at any time. */
  republishHead(): Promise<void>;
  /** Redis's clock, which deadlines are set by. */
  now(): number;
}

export function createHeartbeat(store: Store, redis: Redis, keyId: string): Heartbeat {
  let clockOffset = 0;
  return {
    async announce() {
      const [[seconds, microseconds]] = await Promise.all([
        redis.time(),
        redis.set(SIGNER_KEY, keyId, 'PX', HEARTBEAT_LIFE_MS),
      ]);
      clockOffset = Number(seconds) * 1000 + Number(microseconds) / 1000 - Date.now();
    },
    async republishHead() {
      const seenBefore = await redis.get(HEAD_KEY);
      await publishHead(redis, await readHead(store), seenBefore);
    },
    now: () => Date.now() + clockOffset,
  };
}
