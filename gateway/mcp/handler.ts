import { lazily } from '../../shared/memoise.ts';
import type { Services } from '../api/serve.ts';
import type { Handler } from '../http/exchange.ts';

/** The SDK is loaded by the first call, so a gateway that never sees MCP does not pay for it. */
export function createMcpHandler(services: Services): Handler {
  const load = lazily(() => import('./endpoint.ts'));
  return async (request) => (await load()).serveMcp(request, services);
}
