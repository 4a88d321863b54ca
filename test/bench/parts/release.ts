import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Option } from 'commander';
import { openStore } from '../../../workers/catalogue/store/collections.ts';
import { type Cluster, openCluster } from '../../faults/support/cluster.ts';
import { inputsOf, type Plan, startRoles, timeStep, toPlan } from '../catalogue.ts';
import { SOURCES } from '../inputs/inputs.ts';
import { figure, type Part, table } from '../part.ts';
import { interleave, summariseEach } from '../rounds.ts';
import { DISTINCT_REQUESTS, mixedRequests, REPEATED_REQUESTS, sampleCatalogue, shapedRequests } from '../workloads.ts';
import { runWrk } from '../wrk.ts';

type Pair<Value> = [ours: Value, theirs: Value];
type Row = [name: string, ...Pair<number>];
type Say = (line: string) => void;

export const release: Part = {
  summary: 'a first import, a snapshot and requests, beside an earlier release; needs Linux, wrk and --release',
  options: [new Option('--release <folder>', 'a built checkout of an earlier release, to compare with')],
  async run(options, say) {
    const earlier = releaseMain(options.release);
    if (!earlier) throw new Error('It needs --release, a built checkout of an earlier release.');
    const plan = toPlan(options);
    const inputs = await inputsOf(plan);
    const kept = plan.keep && join(plan.keep, `${plan.data}-${plan.records}`);
    if (kept && existsSync(kept)) throw new Error(`It times a first import, but ${kept} holds a catalogue.`);
    const clusters: Pair<Cluster> = [await openCluster(kept), await openCluster(undefined, earlier)];
    try {
      const rows = [...(await compareLoading(clusters, inputs, say)), ...(await compareServing(clusters, plan, say))];
      const cells = rows.map(([name, ours, theirs]) => [name, ...[ours, theirs, ours / theirs].map(figure)]);
      return { figures: rows, text: table(['Figure', 'This checkout', 'The release', 'Ratio'], cells) };
    } finally {
      for (const cluster of clusters) await cluster.close();
    }
  },
};

/** The executable of the checkout that `--release` names. */
export function releaseMain(folder: string | undefined) {
  const main = folder && resolve(folder, 'dist/cli/main.js');
  if (main && !existsSync(main)) throw new Error(`${main} is missing. Run \`npm run build\` there.`);
  return main;
}

/** The two take turns at each step, so that a slow spell of the machine falls on both. */
async function compareLoading([ours, theirs]: Pair<Cluster>, inputs: string, say: Say): Promise<Row[]> {
  const timeBoth = async (...args: string[]) => [await timeStep(ours, args, say), await timeStep(theirs, args, say)];
  const row = (name: string, of: (side: number) => number): Row => [name, of(0), of(1)];
  const imports: Array<Awaited<ReturnType<typeof timeBoth>>> = [];
  for (const source of SOURCES) imports.push(await timeBoth('import', source, join(inputs, source)));
  const snapshots = await timeBoth('snapshot');
  return [
    ...SOURCES.map((source, n) => row(`Import of ${source}, s`, (side) => imports[n]![side]!.seconds)),
    row('First import, s', (side) => imports.reduce((sum, costs) => sum + costs[side]!.seconds, 0)),
    row('First import, peak MB', (side) => Math.max(...imports.map((costs) => costs[side]!.megabytes))),
    row('Snapshot, s', (side) => snapshots[side]!.seconds),
    row('Snapshot, peak MB', (side) => snapshots[side]!.megabytes),
  ];
}

async function compareServing(clusters: Pair<Cluster>, plan: Plan, say: Say): Promise<Row[]> {
  const sample = await sampleCatalogue(await openStore(clusters[0].db));
  const [ours, theirs] = [await startRoles(clusters[0]), await startRoles(clusters[1])];

  async function race(name: string, gateway: 'cached' | 'uncached', paths: string[], connections: number) {
    say(`  ${name}`);
    const workload = ours.workload(paths);
    const seconds = connections === 1 ? Math.ceil(plan.seconds / 3) : plan.seconds;
    const load = (roles: typeof ours) => () => runWrk(roles[gateway], workload, connections, seconds);
    const runs = summariseEach(await interleave({ ours: load(ours), theirs: load(theirs) }, plan.rounds));
    const of = connections === 1 ? 'p50Ms' : 'perSecond';
    rows.push([name, runs.ours[of].median, runs.theirs[of].median]);
  }

  const rows: Row[] = [];
  await race('Repeated requests, a second', 'cached', mixedRequests(sample, REPEATED_REQUESTS), plan.connections);
  await race('The uncached mix, a second', 'uncached', mixedRequests(sample, DISTINCT_REQUESTS), plan.connections);
  for (const [shape, paths] of Object.entries(shapedRequests(sample)))
    await race(`One connection: ${shape}, p50 ms`, 'uncached', paths, 1);
  const [own, other] = [ours.workerCost(), theirs.workerCost()];
  return [
    ...rows,
    ["A worker's full load, s", own.readySeconds.median, other.readySeconds.median],
    ['A worker, peak MB', own.megabytes, other.megabytes],
  ];
}
