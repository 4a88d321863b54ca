import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** The developer's own settings, and their `.env`, must never reach a test. */
const inherited = Object.entries(process.env).filter(
  ([name]) =>
    name === 'THREATSEAL_CACHE_DIR' ||
    !/^(MONGODB_URI|REDIS_URL|PORT|HOST|THREATSEAL_.*|(HTTPS?|NO)_PROXY)$/i.test(name),
);

/** A test turns on only the sources that it has pointed at a local server. */
const NO_UPSTREAMS = { THREATSEAL_SOURCES_OFF: 'all' };

/** Starts a program in a process group of its own, as a terminal would. It is stopped when the test ends. */
export function launch(program: string, args: string[], env: Record<string, string> = {}, cwd = tmpdir()) {
  const child = spawn(program, args, {
    cwd,
    env: { ...Object.fromEntries(inherited), ...NO_UPSTREAMS, ...env },
    detached: true,
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
      child.emit('output');
    });
  }
  const ended = once(child, 'close').then(([status]) => ({ status: status as number | null, ...output }));
  onTestFinished(async () => {
    if (child.kill('SIGTERM')) await ended;
  }, 30_000);

  async function printed(pattern: RegExp): Promise<RegExpExecArray> {
    for (let alive = true; ; ) {
      const match = pattern.exec(output.stdout + output.stderr);
      if (match) return match;
      if (!alive) throw new Error(`It ended without printing ${pattern}:\n${output.stdout}${output.stderr}`);
      alive = await Promise.race([once(child, 'output').then(() => true), ended.then(() => false)]);
    }
  }

  return { child, output, ended, printed };
}

/** The built executable, as a user runs it. */
export const startThreatseal = (args: string[], env: Record<string, string> = {}, cwd?: string) =>
  launch(process.execPath, [MAIN, ...args], env, cwd);

export const threatseal = (...given: Parameters<typeof startThreatseal>) => startThreatseal(...given).ended;

export async function startRole(args: string[], env: Record<string, string>) {
  const role = startThreatseal(args, env);
  const [line] = await role.printed(/^\{.*is ready"\}$/m);
  const { port, engine } = JSON.parse(line);
  return { ...role, port: port as number, engine: engine as string };
}
