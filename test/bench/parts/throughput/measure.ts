import { type Catalogue, type Plan, withCatalogue } from '../../catalogue.ts';
import { startBare } from '../../references/bare.ts';
import { startConventional } from '../../references/conventional.ts';
import { interleave, type Summary, summariseEach } from '../../rounds.ts';
import {
  DISTINCT_REQUESTS,
  mixedRequests,
  REPEATED_REQUESTS,
  type Shape,
  sampleCatalogue,
  shapedRequests,
} from '../../workloads.ts';
import { fetchSigned, runWrk, type Target, type Workload } from '../../wrk.ts';
import { duringImport } from './during-import.ts';

const COMPARED_REQUESTS = 200;
const WORKER_STARTS = 3;

export type Measurements = Awaited<ReturnType<typeof measure>>;
type Say = (line: string) => void;

export function measure(plan: Plan, say: Say) {
  return withCatalogue({ ...plan, records: Math.round(plan.records / 10) }, say, async (tenth) => {
    const small = await tenth.serve();
    return withCatalogue(plan, say, async ({ inputs, built, serve }) => {
      const catalogue = await serve(Math.min(plan.rounds, WORKER_STARTS));
      say('Query shapes, at both sizes');
      const shapes = await measureShapes(catalogue, small, plan);
      const throughput = await measureThroughput(catalogue, inputs, plan, say);
      return { built, smallBuilt: tenth.built, shapes, ...throughput, worker: catalogue.workerCost() };
    });
  });
}

async function measureShapes(large: Catalogue, small: Catalogue, { rounds, seconds }: Plan) {
  const [largePaths, smallPaths] = [
    shapedRequests(await sampleCatalogue(large.store)),
    shapedRequests(await sampleCatalogue(small.store)),
  ];
  const shapes = Object.keys(largePaths) as Shape[];
  const contestant = ({ uncached, workload }: Catalogue, paths: string[]) => {
    const load = workload(paths);
    return () => runWrk(uncached, load, 1, Math.ceil(seconds / 3));
  };
  const contestants = shapes.flatMap((shape) => [
    [`large ${shape}`, contestant(large, largePaths[shape])],
    [`small ${shape}`, contestant(small, smallPaths[shape])],
  ]);
  const runs = summariseEach(await interleave(Object.fromEntries(contestants), rounds));
  const results = {} as Record<Shape, { large: Summary; small: Summary; matches: number }>;
  for (const shape of shapes) {
    const { data } = await fetchSigned(large.uncached, largePaths[shape][0]!);
    results[shape] = { large: runs[`large ${shape}`]!, small: runs[`small ${shape}`]!, matches: data.total ?? 1 };
  }
  return results;
}

async function measureThroughput(catalogue: Catalogue, inputs: string, plan: Plan, say: Say) {
  const sample = await sampleCatalogue(catalogue.store);
  const repeated = catalogue.workload(mixedRequests(sample, REPEATED_REQUESTS));
  const distinct = catalogue.workload(mixedRequests(sample, DISTINCT_REQUESTS));
  const load = (target: Target, workload: Workload) => () => runWrk(target, workload, plan.connections, plan.seconds);
  const mix = load(catalogue.uncached, distinct);

  say('The two references');
  const conventional = await startConventional(catalogue, distinct.paths.slice(0, COMPARED_REQUESTS));
  const bare = await startBare(catalogue, repeated.paths);
  say('Repeated requests');
  const cached = await interleave(
    {
      threatseal: load(catalogue.cached, repeated),
      bare: load(bare, repeated),
      conventional: load(conventional, repeated),
    },
    plan.rounds,
  );
  say('The uncached mix');
  const uncached = await interleave({ threatseal: mix, conventional: load(conventional, distinct) }, plan.rounds);
  say('The uncached mix beside an import');
  const importing = () => duringImport(catalogue, inputs, plan.seconds, mix);
  const disturbed = await interleave({ idle: mix, importing }, plan.rounds);
  return { cached: summariseEach(cached), uncached: summariseEach(uncached), disturbed: summariseEach(disturbed) };
}
