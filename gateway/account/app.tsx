import { Hono } from 'hono';
import type { Redis } from 'ioredis';
import type { Context } from '../../shared/server/context.ts';
import type { Services } from '../api/serve.ts';
import type { Handler } from '../http/exchange.ts';
import { fromFetchResponse, toFetchRequest } from '../http/fetch-bridge.ts';
import type { AccountSettings } from './settings.ts';

export function createPages(_context: Context, _services: Services, _redis: Redis, _settings: AccountSettings): Handler {
  const app = new Hono();
  return async (request) => fromFetchResponse(await app.fetch(toFetchRequest(request, 'http://localhost')));
}
