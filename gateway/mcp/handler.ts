import type { Services } from '../api/serve.ts';
import type { Handler } from '../http/exchange.ts';

/** The SDK is loaded by the first call, so a gateway that never sees MCP does not pay for it. */
export function createMcpHandler(services: Services): Handler {
  let loading: Promise<typeof import('./endpoint.ts')> | undefined;
  return async (request) => {
    loading ??= import('./endpoint.ts');
    return (await loading).serveMcp(request, services);
  };
}
