import { createPublicKey, type KeyObject, randomUUID, verify } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import canonicalize from 'canonicalize';
import { Redis } from 'ioredis';
import { MongoClient } from 'mongodb';
import { startMongo } from '../../../cli/stack/servers/mongo.ts';
import { findServerPrograms } from '../../../cli/stack/servers/programs.ts';
import { startRedis } from '../../../cli/stack/servers/redis.ts';
import type { Tethered } from '../../../cli/stack/servers/tether.ts';
import { createKey } from '../../../shared/server/stores/api-keys.ts';
import { kill, startCommand, whenReady } from './role.ts';

export const QUOTA = 1e9;
export type Cluster = Awaited<ReturnType<typeof openCluster>>;

/**
 * A MongoDB and a Redis of the caller's own, free to be stopped, frozen or wiped. Every source is off.
 * Their data is thrown away at the end, unless it is in `keptFolder`. `main` is the executable of another checkout.
 */
export async function openCluster(keptFolder?: string, main?: string) {
  const programs = await findServerPrograms(['mongod', 'redis-server'], console.error);
  const folder = keptFolder ?? mkdtempSync(join(tmpdir(), 'threatseal-faults-'));
  const signingKeyFile = join(folder, 'signing-key.pem');
  const newMongo = (port?: number) => startMongo({ program: programs.mongod, directory: join(folder, 'mongo'), port });
  const newRedis = (port?: number) =>
    startRedis({ program: programs['redis-server'], directory: join(folder, 'redis'), port });
  const [mongo, redisServer] = await Promise.all([newMongo(), newRedis()]);
  const servers = { mongo, redis: redisServer };
  const db = (await MongoClient.connect(mongo.url)).db();
  const redis = new Redis(redisServer.url, { retryStrategy: () => 50, maxRetriesPerRequest: null });
  redis.on('error', () => {});
  const settings = {
    MONGODB_URI: mongo.url,
    REDIS_URL: redisServer.url,
    PORT: '0',
    THREATSEAL_DATA_DIR: folder,
    THREATSEAL_SOURCES_OFF: 'all',
  };
  const commands: Tethered[] = [];
  let publicKey: KeyObject | undefined;

  function launch(args: string[], env: Record<string, string> = {}, script = main) {
    commands.push(startCommand(args, folder, { ...settings, ...env }, script));
    return commands.at(-1)!;
  }

  async function run(...args: string[]) {
    const command = launch(args);
    const { code } = await command.exited;
    return { code, output: command.output().join('\n') };
  }

  function save(content: unknown, name = `${randomUUID()}.json`) {
    writeFileSync(join(folder, name), content instanceof Uint8Array ? content : JSON.stringify(content));
    return join(folder, name);
  }

  return {
    folder,
    servers,
    db,
    redis,
    signingKeyFile,
    launch,
    run,
    save,
    start: (role: string, env?: Record<string, string>) => whenReady(launch(role.split(' '), env)),
    newKey: async () =>
      (await createKey(db, { name: 'load', kind: 'personal', perMinute: QUOTA, perDay: QUOTA })).secret,
    async importCves(records: unknown[]) {
      const { code, output } = await run('import', 'cvelist', save(records, 'cves.json'));
      if (code !== 0) throw new Error(`The import ended with ${code}: ${output}`);
    },
    /** Starts a stopped server again, on its port and its data. */
    async revive(name: keyof typeof servers) {
      servers[name] = await { mongo: newMongo, redis: newRedis }[name](servers[name].port);
    },
    isSigned({ manifest, signature }: any) {
      publicKey ??= createPublicKey(readFileSync(signingKeyFile));
      return verify(null, Buffer.from(canonicalize(manifest)!), publicKey, Buffer.from(signature, 'base64'));
    },
    async close() {
      redis.disconnect();
      await Promise.all(commands.filter((command) => command.running()).map(kill));
      await db.client.close();
      for (const server of Object.values(servers)) await (keptFolder ? server.stop() : kill(server).catch(() => {}));
      if (!keptFolder) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
