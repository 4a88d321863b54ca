import { join, resolve } from 'node:path';
import { z } from 'zod';
import { ThreatsealError } from '../errors.ts';

function wholeNumber(least: number, most: number): z.ZodType<number, string> {
  const expected = `must be a whole number from ${least} to ${most}`;
  return z.string().regex(/^\d+$/, expected).transform(Number).pipe(z.int().min(least, expected).max(most, expected));
}

const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;

const environment = z.object({
  HOST: z.string().default('127.0.0.1'),
  PORT: wholeNumber(0, 65_535).optional(),
  MONGODB_URI: z
    .string()
    .regex(/^mongodb(\+srv)?:\/\/./, 'must start with mongodb:// or mongodb+srv://')
    .optional(),
  REDIS_URL: z
    .string()
    .regex(/^rediss?:\/\/./, 'must start with redis:// or rediss://')
    .optional(),
  THREATSEAL_DATA_DIR: z.string().default('.threatseal'),
  THREATSEAL_SIGNING_KEY_FILE: z.string().optional(),
  THREATSEAL_LOST_KEY_ID: z.string().optional(),
  THREATSEAL_LOG_LEVEL: z.enum(LOG_LEVELS, `must be one of ${LOG_LEVELS.join(', ')}`).default('info'),
  THREATSEAL_CACHE_MB: wholeNumber(0, 65_536).default(64),
});

export const DEFAULT_PORT = 8080;

export interface Settings {
  host: string;
  port: number | undefined;
  mongodbUri: string | undefined;
  redisUrl: string | undefined;
  dataDir: string;
  signingKeyFile: string;
  lostKeyId: string | undefined;
  logLevel: string;
  cacheBytes: number;
  /** Each source declares its own settings, and reads them from here. */
  environment: NodeJS.ProcessEnv;
}

/** Where the cluster's two servers are. */
export interface Servers {
  mongodbUri: string;
  redisUrl: string;
}

export function readSettings(env: NodeJS.ProcessEnv): Settings {
  const values = readEnvironment(environment, env);
  const dataDir = resolve(values.THREATSEAL_DATA_DIR);
  return {
    host: values.HOST,
    port: values.PORT,
    mongodbUri: values.MONGODB_URI,
    redisUrl: values.REDIS_URL,
    dataDir,
    signingKeyFile: resolve(values.THREATSEAL_SIGNING_KEY_FILE ?? join(dataDir, 'signing-key.pem')),
    lostKeyId: values.THREATSEAL_LOST_KEY_ID,
    logLevel: values.THREATSEAL_LOG_LEVEL,
    cacheBytes: values.THREATSEAL_CACHE_MB * 2 ** 20,
    environment: env,
  };
}

/** An empty variable counts as unset. Errors never quote a value, which may hold a password. */
function readEnvironment<Values>(schema: z.ZodType<Values>, env: NodeJS.ProcessEnv): Values {
  const given = Object.entries(env).map(([name, value]) => [name, value?.trim() || undefined]);
  const result = schema.safeParse(Object.fromEntries(given));
  if (result.success) return result.data;
  const faults = result.error.issues.map((issue) => `The setting ${issue.path.join('.')} ${issue.message}.`);
  throw new ThreatsealError('bad_input', faults.join('\n'));
}
