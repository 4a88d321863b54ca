import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Service {
  command: string[];
  environment: Record<string, string>;
  healthcheck: { test: string[] };
  depends_on?: Record<string, { condition: string }>;
  networks: Record<string, null>;
  ports?: { host_ip?: string; published: string; target: number }[];
  volumes?: { type: string; source: string; target: string }[];
  [other: string]: unknown;
}

export const ROLES = ['gateway', 'query-worker', 'snapshot-worker', 'ingest-worker'] as const;
export const DATABASES = ['mongodb', 'redis'] as const;
export type Role = (typeof ROLES)[number];

interface Project {
  services: Record<Role | (typeof DATABASES)[number], Service>;
  networks: Record<string, { internal?: boolean }>;
}

const compose = [
  { program: 'docker-compose', args: [] },
  { program: 'docker', args: ['compose'] },
].find(({ program, args }) => {
  const { stdout } = spawnSync(program, [...args, 'version'], { encoding: 'utf8' });
  // Version 1, which spells its name otherwise, cannot read the file.
  return stdout?.startsWith('Docker Compose');
});

export const NO_COMPOSE = 'Docker Compose is not installed';
export const hasCompose = compose !== undefined;

/** The file as Compose resolves it, which needs no engine. It is read beside this `.env`, never the developer's. */
export function resolveProject(dotEnv?: string): Project {
  if (!compose) throw new Error(NO_COMPOSE);
  const cwd = mkdtempSync(join(tmpdir(), 'threatseal-compose-'));
  try {
    copyFileSync(new URL('../../docker-compose.yml', import.meta.url), join(cwd, 'docker-compose.yml'));
    if (dotEnv) writeFileSync(join(cwd, '.env'), dotEnv);
    const env = { PATH: process.env.PATH, HOME: process.env.HOME };
    const args = [...compose.args, 'config', '--format', 'json'];
    return JSON.parse(execFileSync(compose.program, args, { cwd, env, encoding: 'utf8' }));
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
