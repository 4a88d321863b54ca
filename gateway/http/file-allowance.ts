import { LRUCache } from 'lru-cache';
import { lengthOf } from './engine.ts';
import type { Handler } from './exchange.ts';
import { errorReply } from './limits.ts';

/** Enough to load the API reference about 15 times uncompressed, or 60 times in a browser. */
const BYTES_PER_MINUTE = 30_000_000;
const HEAD_BYTES = 500;
const MINUTE_MS = 60_000;

/**
 * Limits the bytes that one address gets from handlers that need no key. It counts in this process, so that files are
 * still served while Redis is unavailable.
 */
export function createFileAllowance(): (handle: Handler) => Handler {
  const minutes = new LRUCache<string, { bytes: number }>({ max: 50_000, ttl: MINUTE_MS });
  return (handle) => async (request) => {
    const address = request.address();
    const reply = await handle(request);
    const minute = minutes.get(address) ?? { bytes: 0 };
    if (minute.bytes === 0) minutes.set(address, minute);
    if (minute.bytes < BYTES_PER_MINUTE) {
      minute.bytes += HEAD_BYTES + (request.method === 'HEAD' ? 0 : (lengthOf(reply.body) ?? 0));
      return reply;
    }
    const refusal = errorReply(429, 'rate_limited', 'An address may fetch 30 MB of static files a minute.');
    refusal.headers['Retry-After'] = Math.max(1, Math.ceil(minutes.getRemainingTTL(address) / 1000));
    return { ...refusal, refusal: 'rate_limited' };
  };
}
