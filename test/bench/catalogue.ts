import { equal } from 'node:assert';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { OptionValues } from 'commander';
import which from 'which';
import { cacheFolder } from '../../shared/server/process/cache-folder.ts';
import { openStore, type Store } from '../../workers/catalogue/store/collections.ts';
import { readHead } from '../../workers/catalogue/store/history.ts';
import { openCatalogue } from '../../workers/feeds/index.ts';
import { type Cluster, openCluster } from '../faults/support/cluster.ts';
import { hasCorpus } from '../support/corpus-paths.ts';
import { generateInputs } from './inputs/generate.ts';
import { prepareInputs, SOURCES } from './inputs/inputs.ts';
import { repeatCorpus } from './inputs/repeat-corpus.ts';
import { spreadOf } from './rounds.ts';
import { peakMb, timeCommand } from './usage.ts';
import type { Target, Workload } from './wrk.ts';

export type Built = Awaited<ReturnType<typeof buildCatalogue>>;
export type Catalogue = Awaited<ReturnType<typeof serveCatalogue>>;

export interface Plan {
  records: number;
  data: 'corpus' | 'generated';
  rounds: number;
  /** Of one run under load. A run with one connection takes a third of that. */
  seconds: number;
  connections: number;
  /** Keeps the catalogues, so that a later run need not import them. */
  keep: string | undefined;
}

export function toPlan({ records, rounds, seconds, connections, generated, keep }: OptionValues): Plan {
  if (process.platform !== 'linux') throw new Error("It reads processes' costs from /proc, so it needs Linux.");
  if (!which.sync('wrk', { nothrow: true })) throw new Error('It needs wrk on PATH: apt-get install wrk');
  const data = hasCorpus && !generated ? 'corpus' : 'generated';
  return { records, data, rounds, seconds, connections, keep };
}

/** The folder of upstream files for a catalogue of the plan's size. */
export function inputsOf({ data, records }: Pick<Plan, 'data' | 'records'>) {
  const folder = join(cacheFolder(process.env), 'bench', `${data}-${records}`);
  return prepareInputs(folder, records, data === 'corpus' ? repeatCorpus : generateInputs);
}

/** Runs `work` on a catalogue of the plan's size, which is imported first unless it was kept. */
export async function withCatalogue<Result>(
  { data, records, keep }: Plan,
  say: (line: string) => void,
  work: (opened: Opened) => Promise<Result>,
) {
  const name = `${data}-${records}`;
  say(`A catalogue of ${records.toLocaleString('en')} CVEs (${data})`);
  const inputs = await inputsOf({ data, records });
  const cluster = await openCluster(keep && join(keep, name));
  try {
    const store = await openStore(cluster.db);
    const built = (await readHead(store)).seq === 0 ? await buildCatalogue(cluster, inputs, say) : null;
    return await work({
      cluster,
      store,
      inputs,
      built,
      serve: (starts = 1) => serveCatalogue(cluster, records, starts),
    });
  } finally {
    await cluster.close();
  }
}

interface Opened {
  cluster: Cluster;
  store: Store;
  inputs: string;
  built: Built | null;
  serve(starts?: number): Promise<Catalogue>;
}

/** Makes the next query worker load its index in full. */
export const forgetIndexCopy = ({ folder }: Cluster) => rmSync(join(folder, 'index'), { recursive: true, force: true });

/** Imports each source into an empty database, and builds the snapshot, with the commands that an operator runs. */
export async function buildCatalogue(cluster: Cluster, inputs: string, say: (line: string) => void) {
  const sources: Record<string, { seconds: number; megabytes: number }> = {};
  for (const source of SOURCES)
    sources[source] = await timeStep(cluster, ['import', source, join(inputs, source)], say);
  const costs = Object.values(sources);
  const seconds = costs.reduce((sum, cost) => sum + cost.seconds, 0);
  const megabytes = Math.max(...costs.map((cost) => cost.megabytes));
  return { import: { seconds, megabytes, sources }, snapshot: await timeStep(cluster, ['snapshot'], say) };
}

export async function timeStep(cluster: Cluster, args: string[], say: (line: string) => void) {
  const cost = await timeCommand(cluster.launch(args));
  say(`  ${args.slice(0, 2).join(' ')}: ${cost.seconds.toFixed(1)} s, ${cost.megabytes.toFixed(0)} MB`);
  return cost;
}

export async function serveCatalogue(cluster: Cluster, size: number, starts: number) {
  const store = await openCatalogue(cluster.db);
  equal((await readHead(store)).counts.cves, size, 'The catalogue does not have the number of CVEs asked for');
  return { cluster, store, ...(await startRoles(cluster, starts)) };
}

/** One query worker, the last of `starts`, a gateway with its usual cache, and a gateway with none. */
export async function startRoles(cluster: Cluster, starts = 1) {
  const startSeconds: number[] = [];
  async function startWorker() {
    // Several starts are there to time a full load.
    if (starts > 1) forgetIndexCopy(cluster);
    const startedAt = performance.now();
    const started = await cluster.start('worker query');
    startSeconds.push((performance.now() - startedAt) / 1000);
    return started;
  }
  while (startSeconds.length < starts - 1) await (await startWorker()).stop();
  const worker = await startWorker();
  const key = await cluster.newKey();

  async function startGateway(env: Record<string, string>): Promise<Target> {
    const gateway = await cluster.start('gateway', env);
    equal(gateway.engine, 'uws', 'The gateway is not running on uWebSockets.js');
    const processes = { gateway, worker, Redis: cluster.servers.redis, MongoDB: cluster.servers.mongo };
    return { port: gateway.port, key, isSigned: cluster.isSigned, processes };
  }

  return {
    cached: await startGateway({}),
    uncached: await startGateway({ THREATSEAL_CACHE_MB: '0' }),
    workerCost: () => ({ readySeconds: spreadOf(startSeconds), megabytes: peakMb(worker) }),
    workload: (paths: string[]): Workload => ({ paths, file: cluster.save(Buffer.from(paths.join('\n'))) }),
  };
}
