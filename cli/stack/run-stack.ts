import { mkdir } from 'node:fs/promises';
import getPort from 'get-port';
import type { Db } from 'mongodb';
import { BASE_PATH } from '../../shared/contract/routes.ts';
import { messageOf, refuse, ThreatsealError } from '../../shared/errors.ts';
import { createResources, type Resources } from '../../shared/server/process/resources.ts';
import { DEFAULT_PORT, readSettings, type Settings } from '../../shared/server/process/settings.ts';
import { createKey, hasAnyKey } from '../../shared/server/stores/api-keys.ts';
import { HALF_RESTORED, isHalfRestored } from '../../shared/server/stores/format.ts';
import { openForRestore } from '../../shared/server/stores/mongo.ts';
import { readHead } from '../../workers/catalogue/store/history.ts';
import { seedSample } from '../../workers/catalogue/write/samples.ts';
import { openCatalogue } from '../../workers/feeds/index.ts';
import { announcePlans, planSources } from '../../workers/ingest/schedule/plan.ts';
import { SOURCES } from '../../workers/sources/index.ts';
import { stopSignal, whenAborted } from '../terminal/stop-signal.ts';
import { awaitRestore } from './await-restore.ts';
import { printBanner } from './banner.ts';
import { explorerAudience } from './explorer-audience.ts';
import { isOnThisMachine, provideServers } from './provide-servers.ts';
import { findStack, removeStack, writeStack } from './stack-file.ts';
import { startSync, superviseRole } from './supervise-role.ts';

export interface UpOptions {
  sync: boolean;
  sample: boolean;
}

export async function runStack(options: UpOptions): Promise<void> {
  const settings = readSettings(process.env);
  await claimDataDir(settings.dataDir);
  const stop = stopSignal();
  const resources = createResources();
  try {
    const { serverLost } = await startStack(settings, options, resources, stop);
    await Promise.race([whenAborted(stop), serverLost]);
  } catch (error) {
    if (!stop.aborted) throw error;
  } finally {
    await resources.close();
  }
}

async function startStack(
  settings: Settings,
  options: UpOptions,
  resources: Resources,
  stop: AbortSignal,
): Promise<{ serverLost: Promise<never> }> {
  const plans = planSources(SOURCES, settings.environment);
  const audience = explorerAudience(settings);
  const { servers, serverLost } = await provideServers(settings, resources);
  stop.throwIfAborted();
  const db = resources.keep(await openForRestore(servers.mongodbUri), (open) => open.client.close());
  const port = String(settings.port || (await getPort({ host: settings.host, port: settings.port ?? DEFAULT_PORT })));
  const stack = { pid: process.pid, url: baseAddress(settings.host, port), ...servers };
  if (await isHalfRestored(db)) {
    if (settings.mongodbUri && settings.redisUrl) throw new ThreatsealError('service_failed', HALF_RESTORED);
    await Promise.race([awaitRestore(db, settings.dataDir, stack, stop), serverLost]);
  }
  const store = await openCatalogue(db);
  if (options.sample && isOnThisMachine(servers.mongodbUri)) await seedSample(store);
  await announcePlans(store, plans);

  const env = {
    THREATSEAL_LOG_LEVEL: 'warn',
    ...process.env,
    MONGODB_URI: servers.mongodbUri,
    REDIS_URL: servers.redisUrl,
    // One port cannot serve every role, so it goes to the gateway alone.
    THREATSEAL_METRICS_PORT: '',
    PORT: port,
    THREATSEAL_EXPLORER: audience,
  };
  // The gateway is started after the query worker, and so stopped before it: its requests drain while that still answers.
  const roles = [
    superviseRole(['worker', 'query'], env),
    superviseRole(['worker', 'snapshot'], env),
    superviseRole(['gateway'], { ...env, THREATSEAL_METRICS_PORT: process.env.THREATSEAL_METRICS_PORT }),
  ].map((role) => resources.keep(role, () => role.stop()));
  await Promise.race([Promise.all(roles.map((role) => role.ready)), whenAborted(stop), serverLost]);
  stop.throwIfAborted();

  resources.keep(await writeStack(settings.dataDir, stack), () => removeStack(settings.dataDir));
  const sources = plans.filter(({ enabled }) => enabled).map(({ source }) => source.name);
  printBanner({
    url: stack.url,
    dataDir: settings.dataDir,
    head: await readHead(store),
    newKey: await firstKey(db),
    sources,
    hasExplorer: audience !== 'off',
  });
  // After the banner, so that its progress follows it.
  if (options.sync) await Promise.race([startSync(env, resources), whenAborted(stop), serverLost]);
  return { serverLost };
}

async function claimDataDir(dataDir: string): Promise<void> {
  const running = await findStack(dataDir);
  if (running) {
    throw new ThreatsealError(
      'bad_input',
      `Threatseal is running on ${dataDir} already, at ${running.url} (process ${running.pid}).`,
    );
  }
  await mkdir(dataDir, { recursive: true, mode: 0o700 }).catch((cause) => {
    refuse(`Cannot use THREATSEAL_DATA_DIR: ${messageOf(cause)}`, { cause });
  });
}

/** Made only once it can be shown: a start that failed halfway must not have used up the one showing. */
async function firstKey(db: Db): Promise<string | null> {
  return (await hasAnyKey(db)) ? null : (await createKey(db, { name: 'first key', kind: 'organisation' })).secret;
}

function baseAddress(host: string, port: string): string {
  const reachable = { '0.0.0.0': '127.0.0.1', '::': '::1' }[host] ?? host;
  return `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${port}${BASE_PATH}`;
}
