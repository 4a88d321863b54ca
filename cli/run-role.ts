import cluster from 'node:cluster';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Context } from '../shared/server/process/context.ts';
import { serveMonitor } from '../shared/server/process/monitor.ts';
import { keepHeapSmall } from './heap.ts';
import { EXIT, reportFailure } from './terminal/exit.ts';
import { stopSignal, whenAborted } from './terminal/stop-signal.ts';
import { withContext } from './with-context.ts';

/** A role that cannot drain by then, because a server is unavailable, stops anyway. */
const DRAIN_LIMIT_MS = 15_000;
/** A role with a port goes on serving this long after `/readyz` turns 503, so that a proxy can stop sending first. */
const NOTICE_MS = 1000;

/** What a role tells its log, and the `up` that started it, once it is serving. */
export interface Readiness {
  port?: number;
  engine?: string;
}

/** Starts one role, and drains it when the process is asked to stop. */
export async function runRole(role: string, start: (context: Context) => Promise<Readiness>): Promise<never> {
  keepHeapSmall();
  const stopped = whenAborted(stopSignal());
  const status = await withContext(role, async (context) => {
    const { settings, monitor, resources } = context;
    const monitored =
      settings.metricsPort === undefined ? null : await serveMonitor(monitor, settings.host, settings.metricsPort);
    resources.keep(monitored, () => monitored?.close());
    const readiness = await Promise.race([start(context), stopped]);
    if (readiness) {
      monitor.phase = 'serving';
      context.log.info({ ...readiness, metrics_port: monitored?.port }, `The ${role} is ready`);
      if (process.connected) process.send?.(readiness);
    }
    await stopped;
    monitor.phase = 'stopping';
    setTimeout(() => process.exit(EXIT.serviceFailed), DRAIN_LIMIT_MS).unref();
    // Under `up` there is no other gateway for a proxy to turn to.
    if (readiness?.port && (cluster.isWorker || !process.send)) await sleep(NOTICE_MS);
    return EXIT.done;
  }).catch(reportFailure);
  // After a failure too: the channel to `up` would keep the process alive, and `up` waiting for it.
  process.exit(status);
}
