import { refuse } from '../../errors.ts';

/** What `REDIS_URL` says, when it names several nodes. ioredis reads the URL of a single one itself. */
export interface RedisNodes {
  topology: 'sentinel' | 'cluster';
  nodes: Array<{ host: string; port: number }>;
  tls: boolean;
  username?: string;
  password?: string;
  /** Under Sentinel: the primary's name, the database, and the sentinels' own credentials. */
  name?: string;
  db: number;
  sentinelUsername?: string;
  sentinelPassword?: string;
}

const DEFAULT_PORTS = { sentinel: 26_379, cluster: 6379 };
const SEVERAL_NODES = /^(rediss?)\+(sentinel|cluster):\/\/(?:([^/?]*)@)?([^/?]+)(.*)$/;
const FORMS = {
  sentinel: {
    path: /^\/([^/]+)(?:\/(\d*))?$/,
    parameters: ['sentinelUsername', 'sentinelPassword'],
    usage: 'redis+sentinel://[USER:PASSWORD@]HOST:PORT,HOST:PORT/NAME[/DATABASE][?sentinelPassword=…]',
  },
  cluster: {
    path: /^\/?0?$/,
    parameters: [] as string[],
    usage: 'redis+cluster://[USER:PASSWORD@]HOST:PORT,HOST:PORT',
  },
};

/** Null for the URL of a single Redis. An error never quotes the URL, which may hold a password. */
export function readRedisNodes(url: string): RedisNodes | null {
  const [, scheme, kind, credentials = '', hosts = '', rest = ''] = SEVERAL_NODES.exec(url) ?? [];
  if (!kind) return null;
  const topology = kind as RedisNodes['topology'];
  const form = FORMS[topology];
  try {
    const { username, password, pathname, searchParams } = new URL(`redis://${credentials}@host${rest}`);
    const path = form.path.exec(pathname);
    if (!path || [...searchParams.keys()].some((name) => !form.parameters.includes(name))) throw new Error();
    return {
      topology,
      nodes: hosts.split(',').map((host) => readNode(host, DEFAULT_PORTS[topology])),
      tls: scheme === 'rediss',
      username: decodeURIComponent(username) || undefined,
      password: decodeURIComponent(password) || undefined,
      name: path[1] && decodeURIComponent(path[1]),
      db: Number(path[2] ?? 0),
      ...Object.fromEntries(searchParams),
    };
  } catch {
    refuse(`The setting REDIS_URL must have the form ${form.usage}`);
  }
}

function readNode(text: string, defaultPort: number): { host: string; port: number } {
  const { hostname, port } = new URL(`redis://${text.trim()}`);
  if (!hostname) throw new Error();
  return { host: hostname.replace(/^\[|\]$/g, ''), port: Number(port || defaultPort) };
}
