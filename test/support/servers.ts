import { Redis } from 'ioredis';
import { inject } from 'vitest';

/**
 * An empty MongoDB database and an empty Redis database on the run's servers, for the caller alone.
 * Redis's pub/sub channels are shared by all of its databases.
 */
export async function freshServers(): Promise<{ mongodbUri: string; redisUrl: string }> {
  const servers = inject('servers');
  const redis = new Redis(servers.redisUrl);
  try {
    // Database 0 holds only this counter, which parallel test files share.
    const number = await redis.incr('databases-taken');
    // ioredis would stay on database 0 if the number were out of range.
    await redis.select(number);
    const mongodbUri = new URL(servers.mongodbUri);
    mongodbUri.pathname = `/test_${number}`;
    return { mongodbUri: mongodbUri.href, redisUrl: `${servers.redisUrl}/${number}` };
  } finally {
    redis.disconnect();
  }
}
