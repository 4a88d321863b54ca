import type { Redis, RedisOptions } from 'ioredis';
import type { Db, MongoClientOptions } from 'mongodb';
import type { Log } from './log.ts';
import { openDatabase } from './mongo.ts';
import { openRedis } from './redis.ts';
import type { Resources } from './resources.ts';
import type { Servers, Settings } from './settings.ts';

/** What a role or a command is started with. Connections that it opens are closed with its resources. */
export interface Context {
  settings: Settings;
  log: Log;
  resources: Resources;
  database(options?: MongoClientOptions): Promise<Db>;
  redis(manner: RedisOptions): Promise<Redis>;
}

export function createContext(settings: Settings, servers: Servers, log: Log, resources: Resources): Context {
  return {
    settings,
    log,
    resources,
    database: async (options) =>
      resources.keep(await openDatabase(servers.mongodbUri, options), (db) => db.client.close()),
    redis: async (manner) =>
      resources.keep(await openRedis(servers.redisUrl, manner, log), (redis) => redis.disconnect()),
  };
}
