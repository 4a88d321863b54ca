import { Worker } from 'bullmq';
import type { Context } from '../../shared/server/context.ts';
import { outageReporter } from '../../shared/server/log.ts';
import { saveNotices } from '../../shared/server/notices.ts';
import { presenceChannel, QUERY_QUEUE, type QueryJob } from '../../shared/server/query-protocol.ts';
import { FAIL_FAST, PATIENT, REDIS_PREFIX } from '../../shared/server/redis.ts';
import { repeat } from '../../shared/server/repeat.ts';
import { openStore } from '../catalogue/store.ts';
import { NOTICES } from '../ingest/sources/index.ts';
import { loadSigner } from '../signing/load-signer.ts';
import { answerJob } from './answer-job.ts';
import { followCatalogue } from './cves/follower.ts';
import { createHeartbeat } from './heartbeat.ts';
import { createResolvers } from './resolvers.ts';

const BEAT_MS = 1000;
/** Enough to overlap reads from MongoDB with signing; few enough that a killed worker takes little with it. */
const CONCURRENT_JOBS = 4;

/** Resolves once the index is loaded and jobs are being taken. */
export async function startQueryWorker(context: Context): Promise<void> {
  const { settings, log, resources } = context;
  const store = await openStore(await context.database({ serverSelectionTimeoutMS: 2000 }));
  const redis = await context.redis(FAIL_FAST);
  const signer = await loadSigner(store.db, settings);
  const cves = await followCatalogue(store);
  const heartbeat = createHeartbeat(store, redis, signer.keyId);
  const answering = { resolvers: createResolvers(store, cves, signer), signer, redis, log };

  await saveNotices(store.db, NOTICES);
  await (await context.redis(PATIENT)).subscribe(presenceChannel(redis));
  await heartbeat.republishHead();
  await heartbeat.announce();
  keepDoing(context, 'Announcing this worker', heartbeat.announce);
  keepDoing(context, 'Publishing the head', heartbeat.republishHead);
  keepDoing(context, 'Following the catalogue', cves.maintain);

  const worker = new Worker<QueryJob>(
    QUERY_QUEUE,
    async ({ data }) => (heartbeat.now() < data.deadline ? answerJob(data, answering) : undefined),
    // Gateways send a lost job again themselves, so a stalled one is only cleared away.
    {
      connection: await context.redis(PATIENT),
      prefix: REDIS_PREFIX,
      concurrency: CONCURRENT_JOBS,
      maxStalledCount: 0,
      drainDelay: 1,
      runRetryDelay: 250,
    },
  );
  worker.on('error', (err) => log.debug({ err }, 'The queue is failing'));
  resources.keep(worker, () => worker.close(redis.status !== 'ready'));
  await worker.waitUntilReady();
}

function keepDoing({ log, resources }: Context, subject: string, task: () => Promise<void>): void {
  const outage = outageReporter(log, subject);
  resources.keep(
    repeat(BEAT_MS, () => task().then(outage.worked), outage.failed),
    (stop) => stop(),
  );
}
