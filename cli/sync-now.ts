import { refuse, ThreatsealError } from '../shared/errors.ts';
import type { Context } from '../shared/server/process/context.ts';
import { FAIL_FAST } from '../shared/server/stores/redis.ts';
import { OVERLAY_SOURCES } from '../workers/catalogue/overlay.ts';
import { openCatalogue } from '../workers/feeds/index.ts';
import { openNetwork } from '../workers/ingest/http/network.ts';
import { type Plan, planSources } from '../workers/ingest/schedule/plan.ts';
import { runSource, type SyncRequest, type SyncResult } from '../workers/ingest/schedule/run-source.ts';
import { type Watcher, watchRun } from '../workers/ingest/schedule/watch-run.ts';
import { type Counts, createTally, describeCounts } from '../workers/ingest/tally.ts';
import { writeInThread } from '../workers/ingest/writer.ts';
import { SOURCES } from '../workers/sources/index.ts';
import { tuneForLoading } from './heap.ts';
import { EXIT } from './terminal/exit.ts';
import { printable, printJson } from './terminal/output.ts';
import { createProgress, type Progress } from './terminal/progress.ts';
import { stopSignal } from './terminal/stop-signal.ts';

const BUSY_POLL_MS = 1000;
const MAX_REJECTIONS_SHOWN = 10;

interface Report extends Counts {
  source: string;
  outcome: 'synced' | 'failed' | 'waiting';
  error: string | null;
  warnings: string[];
}

export async function syncNow(context: Context, name: string | undefined, options: { json?: boolean }): Promise<void> {
  tuneForLoading();
  const { environment } = context.settings;
  const plans = choosePlans(planSources(SOURCES, environment), name);
  const network = context.resources.keep(openNetwork(environment), ({ dispatcher }) => dispatcher.destroy());
  const store = await openCatalogue(await context.database());
  const redis = await context.redis(FAIL_FAST);
  const writeBatch = writeInThread(store, context);
  const progress = createProgress();
  const signal = stopSignal();

  const reports: Report[] = [];
  for (const plan of plans) {
    const events = watchRun(plan.source.name, redis, showOn(progress));
    const report = await syncOne({ store, network, plan, when: 'now', events, signal, writeBatch }, progress);
    reports.push(report);
    if (!options.json) for (const line of describe(report)) console.log(printable(line));
  }
  if (options.json) printJson({ sources: reports });
  if (reports.some(({ outcome }) => outcome === 'failed')) process.exitCode = EXIT.serviceFailed;
}

function choosePlans(plans: Plan[], name: string | undefined): Plan[] {
  const named = plans.find(({ source }) => source.name === name);
  const enabled = plans.filter((plan) => plan.enabled);
  if (named && !named.enabled) {
    refuse(`${name} is off. THREATSEAL_SOURCES_ON=${name} turns it on.`);
  }
  if (named?.waitsBecause) refuse(`${name} is waiting, because ${named.waitsBecause}`);
  if (enabled.length === 0) refuse('THREATSEAL_SOURCES_OFF turns every source off.');
  return named ? [named] : enabled.toSorted((a, b) => syncOrder(a) - syncOrder(b));
}

/** Quick sources first. Then scores, so that a first load writes each record once, with its score. */
function syncOrder({ source, fetcher }: Plan): number {
  if (!fetcher.bulk) return 0;
  return source.name === OVERLAY_SOURCES.cves ? 1 : 2;
}

async function syncOne(request: SyncRequest, progress: Progress): Promise<Report> {
  const { source, waitsBecause } = request.plan;
  if (waitsBecause)
    return { source: source.name, outcome: 'waiting', error: waitsBecause, warnings: [], ...createTally().counts };
  try {
    const { error, warnings, counts } = await runWhenFree(request, progress);
    return { source: source.name, outcome: error === null ? 'synced' : 'failed', error, warnings, ...counts };
  } catch (error) {
    if (!request.signal.aborted) throw error;
    throw new ThreatsealError('service_failed', `Stopped during ${source.name}. Its next run resumes from there.`);
  } finally {
    progress.clear();
  }
}

async function runWhenFree(request: SyncRequest, progress: Progress): Promise<SyncResult> {
  let result = await runSource(request);
  if (!result) progress.say(`${request.plan.source.name}: waiting for a run that is under way`);
  while (!result) {
    await request.network.sleep(BUSY_POLL_MS, request.signal);
    result = await runSource(request);
  }
  return result;
}

function showOn(progress: Progress): Watcher {
  let rejections = 0;
  return {
    progress: progress.update,
    rejected(line) {
      if (++rejections <= MAX_REJECTIONS_SHOWN) progress.say(line);
    },
    warning: (line) => progress.say(`warning: ${line}`),
  };
}

function describe({ source, outcome, error, warnings, ...counts }: Report): string[] {
  if (outcome === 'waiting') return [`${source} is waiting, because ${error}`];
  if (outcome === 'failed') return [`${source} failed: ${error}`];
  return [`${source}: ${describeCounts(counts)}`, ...warnings.map((warning) => `  warning: ${warning}`)];
}
