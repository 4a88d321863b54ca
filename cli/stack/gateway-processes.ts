import cluster, { type Worker } from 'node:cluster';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, refuse } from '../../shared/errors.ts';
import { createLog } from '../../shared/server/process/log.ts';
import { DEFAULT_PORT, type Settings } from '../../shared/server/process/settings.ts';
import type { Readiness } from '../run-role.ts';
import { EXIT } from '../terminal/exit.ts';
import { stopSignal, whenAborted } from '../terminal/stop-signal.ts';

const RESTART_PAUSE_MS = 1000;

/** Runs several gateways on one port, replaces any that dies, and drains them all when asked to stop. */
export async function runGatewayProcesses(settings: Settings): Promise<never> {
  const log = createLog('gateways', settings.logLevel);
  const stopping = stopSignal();
  const port = await findFreePort(settings.host, settings.port ?? DEFAULT_PORT);
  let isServing = false;

  function launch(place: number): Promise<Readiness | number> {
    const metrics = settings.metricsPort && { THREATSEAL_METRICS_PORT: settings.metricsPort + place };
    const child = cluster.fork({ PORT: port, THREATSEAL_GATEWAY_PROCESSES: 1, ...metrics });
    return new Promise((resolve) => {
      child.once('message', resolve).once('exit', async (status, signal) => {
        resolve(status || EXIT.serviceFailed);
        await sleep(RESTART_PAUSE_MS);
        if (!isServing) return;
        log.warn({ status, signal }, 'A gateway process ended, and is started again');
        void launch(place);
      });
    });
  }

  const starts = Promise.all(Array.from({ length: settings.gatewayProcesses }, (_, place) => launch(place)));
  const outcomes = (await Promise.race([starts, whenAborted(stopping)])) ?? [];
  const failure = outcomes.find((outcome) => typeof outcome === 'number');
  if (failure === undefined && !stopping.aborted) {
    isServing = true;
    log.info({ ...(outcomes[0] as Readiness), processes: outcomes.length }, 'Every gateway process is ready');
    if (process.connected) process.send?.(outcomes[0]);
    await whenAborted(stopping);
    isServing = false;
  }
  const children = Object.values(cluster.workers ?? {}) as Worker[];
  await Promise.all(children.map((child) => child.process.kill('SIGTERM') && once(child, 'exit')));
  process.exit(failure ?? EXIT.done);
}

/** The processes share their port, so they would not notice another service's processes on it. */
async function findFreePort(host: string, wanted: number): Promise<number> {
  const probe = createServer();
  await once(probe.listen(wanted, host), 'listening').catch((cause) => {
    refuse(`Cannot listen on ${host}:${wanted}: ${messageOf(cause)}.`, { cause });
  });
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}
