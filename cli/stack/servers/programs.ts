import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readlink, rm, stat, symlink } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import which from 'which';
import { hasCode, refuse, ThreatsealError } from '../../../shared/errors.ts';
import { cacheFolder } from '../../../shared/server/process/cache-folder.ts';
import { DAY_MS } from '../../../shared/time.ts';
import { adviseMicromamba, adviseRedis } from './install-advice.ts';
import { startTethered } from './tether.ts';

const PROGRAMS = {
  mongod: { title: 'MongoDB 8.0', condaPackage: 'mongodb=8.0' },
  'redis-server': { title: 'Redis', condaPackage: 'redis-server' },
};
const INSTALLERS = ['micromamba', 'mamba', 'conda'];
const ABANDONED_AFTER_MS = DAY_MS;

type ServerProgram = keyof typeof PROGRAMS;

/** The path of each program: on PATH, else in the cache folder, where any that is missing is installed first. */
export async function findServerPrograms<Name extends ServerProgram>(
  needed: Name[],
  report: (line: string) => void,
  env: NodeJS.ProcessEnv = process.env,
): Promise<Record<Name, string>> {
  const folder = join(cacheFolder(env), 'servers');
  const find = (name: Name): string | null =>
    which.sync(name, { path: env.PATH, nothrow: true }) ?? which.sync(join(folder, name), { nothrow: true });

  const missing = needed.filter((name) => find(name) === null);
  if (missing.length > 0) await installPrograms(missing, folder, report, env);
  return Object.fromEntries(needed.map((name) => [name, find(name) ?? join(folder, name)])) as Record<Name, string>;
}

/**
 * Installs the programs and links each as `folder/NAME`. Every attempt has its own folder and is linked only when
 * complete, so an interrupted install is never used and concurrent ones do not collide.
 */
async function installPrograms(
  names: ServerProgram[],
  folder: string,
  report: (line: string) => void,
  env: NodeJS.ProcessEnv,
): Promise<void> {
  const installer = INSTALLERS.map((name) => which.sync(name, { path: env.PATH, nothrow: true })).find(Boolean);
  // Redis's makers publish no build to download.
  if (!installer && names.includes('redis-server')) {
    const message = `Cannot find redis-server. ${adviseRedis(env)}\nTo serve from your own Redis, set REDIS_URL.`;
    refuse(message);
  }
  const attempt = `install-${randomUUID().slice(0, 8)}`;
  const origin = installer ? `conda-forge with ${basename(installer)}` : "its makers' site";
  report(`Installing ${titles(names)} into ${folder} from ${origin} (once only)`);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  try {
    if (installer) {
      await runInstaller(installer, names, join(folder, attempt), env);
      for (const name of names) await publish(join(attempt, 'bin', name), join(folder, name));
    } else {
      await publish(relative(folder, await fetchMongo(join(folder, attempt), env)), join(folder, 'mongod'));
    }
  } finally {
    await removeUnusedAttempts(folder, attempt);
  }
}

function titles(names: ServerProgram[]): string {
  return names.map((name) => PROGRAMS[name].title).join(' and ');
}

async function fetchMongo(prefix: string, env: NodeJS.ProcessEnv): Promise<string> {
  // Loaded here, since few starts need the library.
  const { downloadMongo } = await import('./download-mongo.ts');
  return downloadMongo(prefix).catch((error: Error) => {
    throw new ThreatsealError(
      'service_failed',
      `Cannot get a MongoDB that runs here: ${error.message.trim()}\n${adviseMicromamba(env)}\n` +
        'To serve from your own MongoDB, set MONGODB_URI.',
    );
  });
}

async function runInstaller(
  installer: string,
  names: ServerProgram[],
  prefix: string,
  env: NodeJS.ProcessEnv,
): Promise<void> {
  const packages = names.map((name) => PROGRAMS[name].condaPackage);
  const args = ['create', '--yes', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge', ...packages];
  const run = startTethered(installer, args, `${prefix}.log`, env);
  const { code } = await run.exited;
  if (code === 0 && names.every((name) => existsSync(join(prefix, 'bin', name)))) return;
  const cause = run.output().slice(-8).join('\n');
  throw new ThreatsealError('service_failed', `${basename(installer)} did not install ${titles(names)}:\n${cause}`);
}

async function publish(target: string, link: string): Promise<void> {
  try {
    await symlink(target, link);
  } catch (error) {
    if (!hasCode(error, 'EEXIST')) throw error;
    const anotherAttemptWon = existsSync(link);
    if (anotherAttemptWon) return;
    await rm(link, { force: true });
    await publish(target, link);
  }
}

async function removeUnusedAttempts(folder: string, ownAttempt: string): Promise<void> {
  const targets = await Promise.all(Object.keys(PROGRAMS).map((name) => readlink(join(folder, name)).catch(() => '')));
  for (const entry of await readdir(folder)) {
    if (!entry.startsWith('install-') || targets.some((target) => target.startsWith(`${entry}/`))) continue;
    const path = join(folder, entry);
    const changedAt = (await stat(path).catch(() => null))?.mtimeMs ?? 0;
    const mayBeRunning = !entry.startsWith(ownAttempt) && Date.now() - changedAt < ABANDONED_AFTER_MS;
    if (!mayBeRunning) await rm(path, { recursive: true, force: true });
  }
}
