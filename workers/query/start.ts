import { join } from 'node:path';
import { presenceChannel, type QueryJob } from '../../shared/server/cluster/query-protocol.ts';
import type { Context } from '../../shared/server/process/context.ts';
import { outageReporter } from '../../shared/server/process/log.ts';
import { repeat } from '../../shared/server/process/repeat.ts';
import { FAIL_FAST, RETRY_FOREVER } from '../../shared/server/stores/redis.ts';
import { createTextReader } from '../catalogue/read/read-records.ts';
import { onSecondaries } from '../catalogue/read/secondaries.ts';
import { openStore } from '../catalogue/store/collections.ts';
import { followCatalogue } from '../feeds/cves/search/follow/follower.ts';
import { createTimeline } from '../feeds/package-advisories/timeline.ts';
import { followSigner } from '../signing/follow-signer.ts';
import { createAnswerer } from './answer-job.ts';
import { createHeartbeat } from './heartbeat.ts';
import { takeJobs } from './take-jobs.ts';

const BEAT_MS = 1000;
const KEY_CHECK_MS = 500;

/** Resolves once the index is loaded and jobs are being taken. */
export async function startQueryWorker(context: Context): Promise<void> {
  const { settings, log, resources } = context;
  const store = await openStore(await context.database({ serverSelectionTimeoutMS: 2000 }));
  if (settings.readsSecondaries) store.onAnyMember = onSecondaries(store, log);
  const redis = await context.redis(FAIL_FAST);
  const heartbeat = createHeartbeat(store, redis);
  // A new key is announced before it signs, so that a caller who has seen it never gets a cached answer with the old key.
  const signing = await followSigner(store.db, settings, log, heartbeat.announce);
  const cves = await followCatalogue(store, join(settings.dataDir, 'index'), log);
  const answerer = createAnswerer({
    store,
    readItems: createTextReader(store, 'item'),
    readFull: createTextReader(store, 'full'),
    cves,
    packageTimeline: createTimeline(store),
    signing: signing.current,
    redis,
    log,
  });

  await (await context.redis(RETRY_FOREVER)).subscribe(presenceChannel(redis));
  await heartbeat.republishHead();
  await heartbeat.announce(signing.current());
  keepDoing(context, 'Following the signing key', signing.refresh, KEY_CHECK_MS);
  keepDoing(context, 'Publishing the head', heartbeat.republishHead);
  keepDoing(context, 'Following the catalogue', cves.maintain);

  resources.keep(answerer, () => answerer.close());
  async function answerInTime(job: QueryJob): Promise<void> {
    if (heartbeat.now() >= job.deadline) return;
    // Another worker may already sign with a newer key, so refresh first. The periodic refresh reports failures.
    if (job.queries.some(({ route }) => route === 'getPublicKey')) await signing.refresh().catch(() => {});
    await answerer.answerJob(job);
  }
  const taker = await takeJobs(await context.redis(RETRY_FOREVER), answerInTime, log);
  resources.keep(taker, () => taker.close());
  keepDoing(context, 'Announcing this worker', async () => {
    const isLatest = await heartbeat.announce(signing.current());
    // Callers who have seen the new key refuse the old one, so a worker without the new key takes no jobs.
    taker.isPaused = !isLatest && signing.lacksKey();
  });
}

function keepDoing({ log, resources }: Context, subject: string, task: () => Promise<void>, pauseMs = BEAT_MS): void {
  const outage = outageReporter(log, subject);
  resources.keep(
    repeat(pauseMs, () => task().then(outage.worked), outage.failed),
    (stop) => stop(),
  );
}
