import type { Context } from '../shared/server/context.ts';
import { FAIL_FAST, PATIENT } from '../shared/server/redis.ts';
import { DEFAULT_PORT } from '../shared/server/settings.ts';
import { createDownloadSlots } from './api/download-slots.ts';
import { createKeyCache } from './api/key-cache.ts';
import { createLimiter } from './api/limiter.ts';
import { createPackets } from './api/packets.ts';
import { openQueryQueue } from './api/query-queue.ts';
import { type Services, serve } from './api/serve.ts';
import type { HttpServer } from './http/exchange.ts';
import { listen } from './http/listen.ts';

const DRAIN_MS = 10_000;

export async function startGateway(context: Context): Promise<HttpServer> {
  const { settings, log, resources } = context;
  const db = await context.database();
  const redis = await context.redis(FAIL_FAST);
  const queue = resources.keep(await openQueryQueue(redis, await context.redis(PATIENT), log), (open) => open.close());
  const services: Services = {
    findKey: createKeyCache(db),
    limiter: createLimiter(redis),
    getPacket: createPackets(queue.ask, settings.cacheBytes),
    db,
    takeSlot: createDownloadSlots(redis),
    log,
  };
  const server = await listen((request) => serve(request, services), {
    host: settings.host,
    port: settings.port ?? DEFAULT_PORT,
    warn: (message) => log.warn(message),
    onError: (err) => log.error({ err }, 'A request failed'),
  });
  return resources.keep(server, () => server.close(DRAIN_MS));
}
