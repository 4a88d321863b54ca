import type { Redis } from 'ioredis';
import { readValues } from '../../shared/contract/read-values.ts';
import { type QueryRouteName, ROUTES } from '../../shared/contract/routes.ts';
import type { Canonical } from '../../shared/envelope/canonical.ts';
import { ThreatsealError } from '../../shared/errors.ts';
import type { Answer, Query, QueryJob } from '../../shared/server/cluster/query-protocol.ts';
import { signPacket, weakEtag } from '../../shared/server/cluster/signer.ts';
import type { Log } from '../../shared/server/process/log.ts';
import { toApiError } from '../../shared/server/process/to-api-error.ts';
import { readHead } from '../catalogue/store/history.ts';
import { compactView } from './compact-view.ts';
import { QUERIES } from './queries.ts';
import type { QueryContext } from './route-query.ts';
import { createAnswerSender } from './send-answer.ts';
import { createLanes, type Lane } from './turns.ts';

/** How often gateways are told which queries are in hand. They resend one that they hear nothing of for 1.2 s. */
const PROGRESS_MS = 250;
/** An answer waits this long for the rest of its job. Answers that leave singly bring the next queries in small jobs. */
const GATHER_MS = 25;

export interface Answering extends Omit<QueryContext, 'inTurn'> {
  redis: Redis;
  log: Log;
}

export interface Answerer {
  /** Resolves once each query is answered or waits in a lane, so that slow queries do not keep other jobs out. */
  answerJob(job: QueryJob): Promise<void>;
  /** Finishes the queries in hand. */
  close(): Promise<void>;
}

interface InHand {
  replyTo: string;
  query: Query;
  takenAt: number;
  /** Set while it waits for its turn. */
  lane?: Lane;
  answered?: Promise<void>;
}

/** Sends a job's quick answers together, and each slow one as soon as it is done. */
export function createAnswerer(answering: Answering): Answerer {
  const lanes = createLanes();
  const send = createAnswerSender(answering.redis, answering.log);
  const inHand = new Map<string, InHand>();
  const reporting = setInterval(reportProgress, PROGRESS_MS);

  function take(replyTo: string, query: Query, release: () => void, gathered: Promise<void>): void {
    const name = `${query.id} ${replyTo}`;
    // A resent query that is still in hand is answered once.
    if (inHand.has(name)) {
      release();
      return;
    }
    const entry: InHand = { replyTo, query, takenAt: performance.now() };
    const inTurn: QueryContext['inTurn'] = (lane, task) => {
      release();
      entry.lane = lanes[lane];
      // Say so before slow work can delay the next report.
      if (query.caller !== undefined) void send(replyTo, { id: query.id, progress: 'running' });
      return entry.lane.run(query.caller ?? '', () => {
        entry.lane = undefined;
        return task();
      });
    };
    inHand.set(name, entry);
    entry.answered = answerQuery(query, { inTurn, ...answering }).then(async (answer) => {
      release();
      await gathered;
      await send(replyTo, answer);
      inHand.delete(name);
    });
  }

  function reportProgress(): void {
    const now = performance.now();
    for (const { replyTo, query, takenAt, lane } of inHand.values()) {
      if (query.caller === undefined || now - takenAt < PROGRESS_MS / 2) continue;
      void send(replyTo, { id: query.id, progress: lane?.isMoving() ? 'waiting' : 'running' });
    }
  }

  return {
    async answerJob({ replyTo, queries }) {
      let endGathering = (): void => {};
      const gathered = new Promise<void>((resolve) => (endGathering = resolve));
      const timer = setTimeout(endGathering, GATHER_MS);
      await Promise.all(
        queries.map((query) => new Promise<void>((release) => take(replyTo, query, release, gathered))),
      );
      clearTimeout(timer);
      endGathering();
    },
    async close() {
      await Promise.all([...inHand.values()].map((entry) => entry.answered));
      clearInterval(reporting);
    },
  };
}

async function answerQuery(query: Query, answering: Answering & QueryContext): Promise<Answer> {
  const { log } = answering;
  const { signer } = answering.signing();
  const context = { request_id: query.requestId, route: query.route };
  log.debug(context, 'Query');
  try {
    const data = await resolve(query.route, query, answering);
    const [{ id, heldEtag }, { kind }] = [query, ROUTES[query.route]];
    if (heldEtag && heldEtag === weakEtag(signer, kind, data))
      return { id, keyId: signer.keyId, etag: heldEtag, body: Buffer.alloc(0) };
    return { id, keyId: signer.keyId, ...signPacket(signer, kind, query.request, data) };
  } catch (error) {
    return { id: query.id, ...toApiError(error, log, context) };
  }
}

async function resolve<Name extends QueryRouteName>(
  route: Name,
  query: Query,
  context: QueryContext,
): Promise<Canonical> {
  // During a rolling upgrade a newer gateway can know routes that this worker does not.
  if (!Object.hasOwn(QUERIES, route)) throw new ThreatsealError('unavailable', 'The workers are being upgraded.');
  // No head is published while a restore is replacing the collections, or after it was killed. This then throws.
  if (query.head === null && route !== 'getPublicKey') await readHead(context.store);
  const values = readValues(route, query.request);
  const data = await QUERIES[route].resolve(values, context, query.head);
  if (query.request.view !== 'compact') return data;
  return compactView(route, query.request, data, await QUERIES[route].toolFields?.(values, context));
}
