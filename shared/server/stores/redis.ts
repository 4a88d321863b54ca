import { Cluster, type Redis, type RedisOptions } from 'ioredis';
import { messageOf, refuse, ThreatsealError } from '../../errors.ts';
import { type Log, outageReporter } from '../process/log.ts';
import { createRedisClient } from './redis-clients.ts';

export const REDIS_PREFIX = 'threatseal';

/** The prefix of BullMQ's keys, and of keys sent in one pipeline. Redis Cluster needs those in one hash slot. */
export function queuePrefix(redis: Redis): string {
  return redis.isCluster ? `${REDIS_PREFIX}:{queues}` : REDIS_PREFIX;
}

/** Names `key` so that one script may use it with `other`, which has no hash tag: a tag hashes as a whole key does. */
export function inSlotOf(redis: Redis, other: string, key: string): string {
  return redis.isCluster ? `${key}{${other}}` : key;
}

function nodesOf(redis: Redis | Cluster): Redis[] {
  return redis instanceof Cluster ? redis.nodes('all') : [];
}

/** Each node of a Redis Cluster counts only its own subscribers, who stay when it becomes a replica. */
export async function countSubscribers(redis: Redis, channel: string): Promise<number> {
  const countOn = async (node: Redis): Promise<number> => Number((await node.pubsub('NUMSUB', channel))[1]);
  if (!redis.isCluster) return countOn(redis);
  const counts = await Promise.all(nodesOf(redis).map((node) => countOn(node).catch(() => 0)));
  return counts.reduce((sum, count) => sum + count, 0);
}

/** For serving requests: while Redis is unavailable, a command fails within a second instead of queueing. */
export const FAIL_FAST: RedisOptions = {
  enableOfflineQueue: false,
  maxRetriesPerRequest: 0,
  autoResendUnfulfilledCommands: false,
  // Drop the connection to a hung Redis. Otherwise commands would pile up, then run and be charged when it recovers.
  socketTimeout: 3000,
};

/** For BullMQ workers and subscribers, which block on Redis and must keep retrying through any outage. */
export const RETRY_FOREVER: RedisOptions = { maxRetriesPerRequest: null };

const TICK_MS = 100;
/** A command fails after this many ticks. The first may come at once, so that is 700 to 800 ms. */
const TICKS_ALLOWED = 8;

export const REDIS_ACL = `~${REDIS_PREFIX}:* &${REDIS_PREFIX}:* +@all -@dangerous +info`;

const ADVICE = [
  {
    pattern: /NOPERM|ACL failure/,
    say: (reply: string) => `The user in REDIS_URL lacks a right (${reply}). Give it: ${REDIS_ACL}`,
  },
  { pattern: /^MOVED/, say: () => 'REDIS_URL names a node of a Redis Cluster. Start it with redis+cluster://' },
];

type Command = Parameters<Redis['sendCommand']>[0];

export async function openRedis(url: string, options: RedisOptions, log: Log): Promise<Redis> {
  const redis = createRedisClient(url, options);
  let firstError: unknown;
  const keepFirst = (error: unknown): void => {
    firstError ??= error;
  };
  redis.on('error', keepFirst).on('node error', keepFirst);
  try {
    await redis.connect();
    await Promise.allSettled(nodesOf(redis).map((node) => node.ping()));
  } catch (cause) {
    redis.disconnect();
    throw new ThreatsealError('service_failed', `Cannot reach Redis: ${messageOf(firstError ?? cause)}`, { cause });
  }
  await requireUsable(redis);
  if (options === FAIL_FAST) failUnansweredCommands(redis);
  const outage = outageReporter(log, 'The connection to Redis');
  return redis.off('error', keepFirst).on('error', outage.failed).on('ready', outage.worked);
}

/** Tries a script, a write and a channel, so that a wrong setting is reported at the start and not by every request. */
async function requireUsable(redis: Redis): Promise<void> {
  const name = `${REDIS_PREFIX}:probe`;
  try {
    await redis.eval("return redis.call('DEL', KEYS[1])", 1, name);
    await redis.publish(name, '');
    if (!redis.isCluster && (await redis.info('cluster')).includes('cluster_enabled:1')) throw new Error('MOVED');
  } catch (cause) {
    const advice = ADVICE.find(({ pattern }) => pattern.test(messageOf(cause)));
    // Any other fault may pass, and callers handle it as an outage.
    if (!advice) return;
    redis.disconnect();
    refuse(advice.say(messageOf(cause)), { cause });
  }
}

export function throwRedisUnavailable(cause: unknown): never {
  throw new ThreatsealError('unavailable', 'Redis is not answering, so limits cannot be checked.', { cause });
}

/** Registers a Lua script. Calls send its hash, and the full text if Redis's script cache lacks it. */
export function defineScript<Result>(
  redis: Redis,
  name: string,
  lua: string,
): (keys: string[], args: Array<string | number>) => Promise<Result> {
  redis.defineCommand(name, { lua });
  const command = Reflect.get(redis, name) as (...args: unknown[]) => Promise<Result>;
  return (keys, args) => command.call(redis, keys.length, keys, args);
}

/**
 * Times out commands that Redis does not answer. ioredis's own timeout uses wall time, so it also fires when this
 * process was too busy to read the reply. This one counts timer ticks, and an event-loop stall of any length is one
 * tick.
 */
function failUnansweredCommands(redis: Redis): void {
  const sentAt = new Map<Command, number>();
  let tick = 0;

  const send = redis.sendCommand.bind(redis);
  redis.sendCommand = (command, ...destination) => {
    const forget = (): boolean => sentAt.delete(command);
    sentAt.set(command, tick);
    command.promise.then(forget, forget);
    return send(command, ...destination);
  };

  const ticking = setInterval(() => {
    tick++;
    for (const [command, at] of sentAt) {
      if (tick - at >= TICKS_ALLOWED) command.reject(new Error('Redis did not answer in time'));
    }
  }, TICK_MS).unref();
  redis.once('end', () => clearInterval(ticking));
}
