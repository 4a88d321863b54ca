import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { collectDefaultMetrics, Registry } from 'prom-client';
import { messageOf, refuse } from '../../errors.ts';
import { withDeadline } from '../stores/mongo.ts';
import type { Log } from './log.ts';

/** A check that takes longer than this has failed. */
const CHECK_MS = 800;
/** A verdict is reused for this long, so that no number of probes can load MongoDB or Redis. */
const VERDICT_MS = 250;

/** A process's metrics and readiness. */
export interface Monitor {
  registry: Registry;
  phase: 'starting' | 'serving' | 'stopping';
  /** Readiness checks by dependency name. Each rejects while its dependency is unavailable. */
  checks: Map<string, () => Promise<unknown>>;
  /** The names of the checks that fail. */
  findMissing(): Promise<string[]>;
}

export interface Probe {
  status: number;
  body: string;
}

export function createMonitor(log?: Log): Monitor {
  const checks: Monitor['checks'] = new Map();
  const failing = new Set<string>();
  let verdict: Promise<string[]> | undefined;

  /** The cause goes to the log alone, once for each outage, because the probe is public. */
  async function runCheck(name: string, check: () => Promise<unknown>): Promise<void> {
    try {
      await withDeadline(CHECK_MS, check());
      if (failing.delete(name)) log?.info(`The readiness check of ${name} passes again`);
    } catch (error) {
      if (!failing.has(name)) log?.warn({ cause: messageOf(error) }, `Not ready: the check of ${name} fails`);
      failing.add(name);
    }
  }

  async function runChecks(): Promise<string[]> {
    await Promise.all([...checks].map(([name, check]) => runCheck(name, check)));
    void sleep(VERDICT_MS, undefined, { ref: false }).then(() => (verdict = undefined));
    return [...checks.keys()].filter((name) => failing.has(name));
  }

  return { registry: new Registry(), phase: 'starting', checks, findMissing: () => (verdict ??= runChecks()) };
}

/**
 * `/healthz` reports only that the process is running, because restarting it would not fix a MongoDB or Redis outage.
 */
export async function probe(monitor: Monitor, path: '/healthz' | '/readyz'): Promise<Probe> {
  if (path === '/healthz') return { status: 200, body: '{"status":"alive"}' };
  if (monitor.phase !== 'serving') return { status: 503, body: JSON.stringify({ status: monitor.phase }) };
  const missing = await monitor.findMissing();
  return missing.length === 0
    ? { status: 200, body: '{"status":"ready"}' }
    : { status: 503, body: JSON.stringify({ status: 'unready', missing }) };
}

/** Serves `/metrics`, `/healthz` and `/readyz` on a port of their own, which is not for the public. */
export async function serveMonitor(
  monitor: Monitor,
  host: string,
  port: number,
): Promise<{ port: number; close(): void }> {
  const { registry } = monitor;
  collectDefaultMetrics({ register: registry });
  const server = createServer(async (request, response) => {
    const [path] = (request.url ?? '').split('?');
    if (path === '/metrics')
      return response.writeHead(200, { 'Content-Type': registry.contentType }).end(await registry.metrics());
    if (path !== '/healthz' && path !== '/readyz') return response.writeHead(404).end();
    const { status, body } = await probe(monitor, path);
    return response.writeHead(status, { 'Content-Type': 'application/json' }).end(body);
  });
  await once(server.listen(port, host), 'listening').catch((cause) => {
    refuse(`Cannot listen on THREATSEAL_METRICS_PORT: ${messageOf(cause)}`, { cause });
  });
  return { port: (server.address() as AddressInfo).port, close: () => server.close().closeAllConnections() };
}
