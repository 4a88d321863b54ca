import { once } from 'node:events';
import { createServer } from 'node:net';
import { messageOf, ThreatsealError } from '../../shared/errors.ts';
import type { EngineOptions } from './engine.ts';
import type { Handler, HttpServer } from './exchange.ts';
import { listenWithNode } from './node-engine.ts';
import { loadUws, type Uws } from './uws-addon.ts';
import { listenWithUws } from './uws-engine.ts';

interface ListenOptions extends EngineOptions {
  warn: (message: string) => void;
}

const BIND_FAILURES: Record<string, string> = {
  EADDRINUSE: 'the port is in use. Stop what is using it, or choose another port',
  EACCES: 'this user may not use that port',
  EADDRNOTAVAIL: 'that is not an address of this machine',
  ENOTFOUND: 'that host name is not known',
};

/** Serves `handler` with uWebSockets.js, or with node:http where no addon loads. Port 0 picks a free port. */
export async function listen(handler: Handler, options: ListenOptions, load: () => Uws = loadUws): Promise<HttpServer> {
  const uws = loadOrWarn(load, options.warn);
  try {
    return uws ? listenWithUws(uws, handler, options) : await listenWithNode(handler, options);
  } catch (error) {
    const cause = uws ? ((await bindFailure(options)) ?? error) : error;
    const reason = BIND_FAILURES[(cause as NodeJS.ErrnoException).code ?? ''] ?? messageOf(cause);
    throw new ThreatsealError('bad_input', `Cannot listen on ${options.host}:${options.port}: ${reason}.`, { cause });
  }
}

function loadOrWarn(load: () => Uws, warn: ListenOptions['warn']): Uws | undefined {
  try {
    return load();
  } catch (error) {
    const reason = messageOf(error).replace(/\s+/g, ' ');
    warn(`Serving with node:http, which is slower, because uWebSockets.js does not load here: ${reason}`);
    return undefined;
  }
}

/** uWS does not say why it could not listen, so ask Node to try. */
async function bindFailure({ host, port }: EngineOptions): Promise<unknown> {
  const probe = createServer();
  try {
    await once(probe.listen(port, host), 'listening');
    probe.close();
    return undefined;
  } catch (error) {
    return error;
  }
}
