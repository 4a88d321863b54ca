import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import proxyAddr from 'proxy-addr';
import { z } from 'zod';
import { refuse } from '../../errors.ts';

export function wholeNumber(min: number, max: number): z.ZodType<number, string> {
  const expected = `must be a whole number from ${min} to ${max}`;
  return z.string().regex(/^\d+$/, expected).transform(Number).pipe(z.int().min(min, expected).max(max, expected));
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
    .regex(
      /^rediss?(\+sentinel|\+cluster)?:\/\/./,
      'must start with redis:// or rediss://, or redis+sentinel:// or redis+cluster://',
    )
    .optional(),
  THREATSEAL_DATA_DIR: z.string().default('.threatseal'),
  THREATSEAL_SIGNING_KEY_FILE: z.string().optional(),
  THREATSEAL_LOST_KEY_ID: z.string().optional(),
  THREATSEAL_LOG_LEVEL: z.enum(LOG_LEVELS, `must be one of ${LOG_LEVELS.join(', ')}`).default('info'),
  THREATSEAL_PUBLIC_URL: z
    .url({ protocol: /^https?$/, error: 'must be an address such as https://intel.example.com' })
    .refine((url) => !URL.canParse(url) || new URL(url).pathname === '/', 'must have no path')
    .optional(),
  THREATSEAL_TRUST_PROXY: z
    .string()
    .default('0')
    .transform(readTrustedProxies)
    .refine((isTrusted) => isTrusted !== null, 'must be a number of proxies, or a list of their addresses or networks'),
  THREATSEAL_METRICS_PORT: wholeNumber(0, 65_535).optional(),
  THREATSEAL_READ_FROM: z.enum(['primary', 'secondaries'], 'must be primary or secondaries').default('primary'),
  THREATSEAL_GATEWAY_PROCESSES: z
    .string()
    .transform((count) => (count === 'auto' ? String(availableParallelism()) : count))
    .pipe(wholeNumber(1, 1024))
    .default(1),
  THREATSEAL_NEWS_DAYS: wholeNumber(1, 36_500).optional(),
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
  readsSecondaries: boolean;
  gatewayProcesses: number;
  /** Unset, news is kept for ever. */
  newsDays: number | undefined;
  /** The origin that callers use, where a proxy or another name is in front of the gateway. */
  publicUrl: string | undefined;
  isTrustedProxy: IsTrusted;
  metricsPort: number | undefined;
  /** Sources and the account centre declare their own settings, and read them from here. */
  environment: NodeJS.ProcessEnv;
}

/** The addresses of MongoDB and Redis. */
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
    readsSecondaries: values.THREATSEAL_READ_FROM === 'secondaries',
    newsDays: values.THREATSEAL_NEWS_DAYS,
    gatewayProcesses: values.THREATSEAL_GATEWAY_PROCESSES,
    publicUrl: values.THREATSEAL_PUBLIC_URL && new URL(values.THREATSEAL_PUBLIC_URL).origin,
    isTrustedProxy: values.THREATSEAL_TRUST_PROXY as IsTrusted,
    metricsPort: values.THREATSEAL_METRICS_PORT,
    environment: env,
  };
}

/** An empty variable counts as unset. Errors never quote a value, which may hold a password. */
export function readEnvironment<Values>(schema: z.ZodType<Values>, env: NodeJS.ProcessEnv): Values {
  const given = Object.entries(env).map(([name, value]) => [name, value?.trim() || undefined]);
  const result = schema.safeParse(Object.fromEntries(given));
  if (result.success) return result.data;
  const faults = result.error.issues.map((issue) => `The setting ${issue.path.join('.')} ${issue.message}.`);
  refuse(faults.join('\n'));
}

/** Whether a peer is one of our own proxies. `hop` is 0 for the nearest. */
export type IsTrusted = (address: string, hop: number) => boolean;

/** Takes a number of proxies, or a list of addresses, networks and the words `loopback` and `uniquelocal`. Null if unreadable. */
function readTrustedProxies(setting: string): IsTrusted | null {
  if (/^\d+$/.test(setting)) return (_address, hop) => hop < Number(setting);
  try {
    return proxyAddr.compile(setting.split(',').map((entry) => entry.trim()));
  } catch {
    return null;
  }
}
