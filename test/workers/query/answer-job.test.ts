import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { Redis } from 'ioredis';
import { pino } from 'pino';
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { decodeAnswers } from '../../../shared/server/cluster/query-protocol.ts';
import { createSigner } from '../../../shared/server/cluster/signer.ts';
import { createAnswerer } from '../../../workers/query/answer-job.ts';
import { freshServers } from '../../support/servers.ts';

const signer = createSigner(generateKeyPairSync('ed25519').privateKey);
/** Makes the answer too large to publish. */
const keys = ['k'.repeat(1_000_000)];
const query = { id: 7, route: 'getPublicKey', request: { path: '/intel/public-key', query: {} }, head: null };

let admin: Redis;
let redis: Redis;
let user: string;
let logged: any[];

beforeEach(async () => {
  const { redisUrl } = await freshServers();
  [admin, redis, user, logged] = [new Redis(redisUrl), new Redis(redisUrl), randomUUID(), []];
  await admin.acl('SETUSER', user, 'on', '>secret', '~*', '&*', '+@all');
  await redis.auth(user, 'secret');
});
afterEach(async () => {
  redis.disconnect();
  await admin.acl('DELUSER', user);
  admin.disconnect();
});

async function answer() {
  const log = pino({}, { write: (line) => logged.push(JSON.parse(line)) });
  const job = { replyTo: user, deadline: Infinity, queries: [query] };
  const answerer = createAnswerer({ signing: () => ({ signer, keys }), redis, log } as any);
  await answerer.answerJob(job as any);
  await answerer.close();
}

describe('a large answer', () => {
  it('is parked under the key that is published', async () => {
    const subscriber = admin.duplicate();
    await subscriber.subscribe(user);
    const [[, message]] = await Promise.all([once(subscriber, 'messageBuffer'), answer()]);
    subscriber.disconnect();
    const [{ parkedAt }] = decodeAnswers(message) as any;
    expect(decodeAnswers((await admin.getBuffer(parkedAt))!)).toMatchObject([{ id: 7, keyId: signer.keyId }]);
    expect(logged).toEqual([]);
  });

  it.each(['set', 'publish'])('is logged as unsent, without its body, when Redis refuses to %s', async (command) => {
    await admin.acl('SETUSER', user, `-${command}`);
    await answer();
    expect(logged).toMatchObject([
      { msg: 'An answer could not be sent through Redis', cause: expect.stringContaining(`'${command}'`) },
    ]);
    expect(JSON.stringify(logged).length).toBeLessThan(1000);
  });
});

describe('a quick answer', () => {
  it.each([
    ['shares a message with the rest of its job', 0, [7, 8]],
    ['does not wait for a slow read', 100, [7]],
  ])('%s', async (_name, readMs, firstIds) => {
    const subscriber = admin.duplicate();
    await subscriber.subscribe(user);
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    let endRead = (_texts: []) => {};
    const answerer = createAnswerer({
      signing: () => ({ signer, keys: [] }),
      cves: { indexIfAt: () => undefined },
      readFull: () => new Promise((resolve) => (endRead = resolve)),
      redis,
      log: pino({ level: 'silent' }),
    } as any);
    const lookup = { id: 8, route: 'getCve', request: { path: '/intel/cves/CVE-2024-1000', query: {} }, head: '1:a' };
    const received = once(subscriber, 'messageBuffer');
    void answerer.answerJob({ replyTo: user, deadline: Infinity, queries: [query, lookup] } as any);
    await redis.ping();
    if (readMs > 0) vi.advanceTimersByTime(readMs);
    else endRead([]);
    const [, message] = await received;
    endRead([]);
    await answerer.close();
    subscriber.disconnect();
    expect(decodeAnswers(message).map(({ id }) => id)).toEqual(firstIds);
  });
});
