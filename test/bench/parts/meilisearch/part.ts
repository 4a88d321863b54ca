import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { readHead } from '../../../../workers/catalogue/store/history.ts';
import { type Catalogue, type Plan, toPlan, withCatalogue } from '../../catalogue.ts';
import { cpuOf, figure, type Part, table } from '../../part.ts';
import { startMeilisearch } from '../../references/meilisearch.ts';
import { interleave, type Summary, summariseEach } from '../../rounds.ts';
import { fetchSigned, runWrk, type Target } from '../../wrk.ts';
import { type Question, questionsByShape } from './questions.ts';

/**
 * The two split a few words differently, which changes the totals of about a quarter of the short prefixes. A question
 * on which they disagree is left out, and the report says how many are left.
 */
const LEAST_AGREEMENT = 0.7;
/** Node compiles the path of a lone request only after some thousands of them. Both servers get the same time. */
const WARM_UP_SECONDS = 20;

type Meilisearch = Awaited<ReturnType<typeof startMeilisearch>>;
type Result = { name: string; agreed: string; ours: Summary; theirs: Summary; speed: number };

export const meilisearch: Part = {
  summary: 'uncached searches beside Meilisearch; needs Linux, wrk and meilisearch',
  run(options, say) {
    const program = which.sync('meilisearch', { nothrow: true });
    if (!program) throw new Error('It needs meilisearch on PATH: micromamba install -c conda-forge meilisearch');
    const plan = toPlan(options);
    return withCatalogue(plan, say, async ({ serve, cluster, store }) => {
      say('Meilisearch, with the same records');
      // A kept index is good only until the catalogue is written to.
      const folder = join(cluster.folder, `meilisearch-${(await readHead(store)).seq}`);
      const rival = await startMeilisearch(program, folder, store, say);
      const results = await compare(await serve(), rival, plan, say).finally(rival.stop);
      const heading = `${figure(plan.records)} CVEs, beside Meilisearch ${rival.version}. Medians of ${plan.rounds} interleaved rounds.`;
      return { figures: { version: rival.version, results }, text: `${heading}\n\n${format(results)}` };
    });
  },
};

async function compare(catalogue: Catalogue, rival: Meilisearch, plan: Plan, say: (line: string) => void) {
  async function agreedAmong(questions: Question[]) {
    const agreed: Question[] = [];
    for (const question of questions) {
      const [{ data }, theirs] = await Promise.all([
        fetchSigned(catalogue.uncached, question.ours),
        rival.call(question.theirs),
      ]);
      const gist = (total: number | undefined, items: Array<{ published_at: string }>) =>
        JSON.stringify([total, items.map((item) => item.published_at)]);
      if (gist(data.total, data.items ?? [data]) === gist(theirs.totalHits, theirs.hits ?? [theirs]))
        agreed.push(question);
    }
    if (agreed.length >= LEAST_AGREEMENT * questions.length) return agreed;
    throw new Error(`The two agree on only ${agreed.length} of ${questions.length} like ${questions[0]!.ours}.`);
  }

  function contestants(questions: Question[], connections: number, seconds: number) {
    const load = (target: Target, side: keyof Question) => {
      const workload = catalogue.workload(questions.map((one) => one[side]));
      return () => runWrk(target, workload, connections, seconds);
    };
    return { ours: load(catalogue.uncached, 'ours'), theirs: load(rival.target, 'theirs') };
  }

  async function race(name: string, agreed: Question[], asked: number, connections: number, seconds: number) {
    say(`  ${name}`);
    const { ours, theirs } = summariseEach(await interleave(contestants(agreed, connections, seconds), plan.rounds));
    const speed =
      connections === 1 ? theirs.p50Ms.median / ours.p50Ms.median : ours.perSecond.median / theirs.perSecond.median;
    results.push({ name, agreed: `${agreed.length} of ${asked}`, ours, theirs, speed });
  }

  const results: Result[] = [];
  const shapes = [];
  for (const [name, questions] of Object.entries(await questionsByShape(catalogue.store, plan.records)))
    shapes.push({ name, agreed: await agreedAmong(questions), asked: questions.length });
  const searches = shapes.filter(({ name }) => name !== 'id lookup');
  const inTurn = searches.flatMap(({ agreed }) => agreed.map((question, place) => ({ question, place })));
  const mixed = inTurn.sort((a, b) => a.place - b.place).map(({ question }) => question);
  const mixedAsked = searches.reduce((sum, shape) => sum + shape.asked, 0);
  const raceUnderLoad = (workers: string) =>
    race(
      `${plan.connections} connections: all searches, ${workers}`,
      mixed,
      mixedAsked,
      plan.connections,
      plan.seconds,
    );

  for (const run of Object.values(contestants(mixed, 1, WARM_UP_SECONDS))) await run();
  for (const { name, agreed, asked } of shapes)
    await race(`One connection: ${name}`, agreed, asked, 1, Math.ceil(plan.seconds / 3));
  await raceUnderLoad('one worker');
  // Meilisearch searches on every core, and a query worker on one.
  for (let number = 2; number <= availableParallelism(); number++)
    catalogue.uncached.processes[`worker ${number}`] = await catalogue.cluster.start('worker query');
  for (const run of Object.values(contestants(mixed, plan.connections, WARM_UP_SECONDS))) await run();
  await raceUnderLoad('a worker for each core');
  return results;
}

function format(results: Result[]) {
  const both = ({ ours, theirs }: Result, of: 'p50Ms' | 'perSecond') =>
    [ours, theirs].map((run) => figure(run[of].median));
  return table(
    [
      'Uncached',
      'Same answer',
      'Our p50 ms',
      'Its',
      'Our requests a second',
      'Its',
      'Our speed over its',
      'Our CPU µs',
      'Its',
    ],
    results.map((result) => [
      result.name,
      result.agreed,
      ...both(result, 'p50Ms'),
      ...both(result, 'perSecond'),
      `${figure(result.speed)}x`,
      cpuOf(result.ours),
      figure(result.theirs.cpuMicros.server!),
    ]),
  );
}
