import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launch } from '../support/processes.ts';
import { freshServers } from '../support/servers.ts';

const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
const INSTALL_LIMIT_MS = 600_000;

/** These also reach the npm that npm starts to build a git dependency. */
const NPM_SETTINGS = {
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  SCARF_ANALYTICS: 'false',
};

const CONSUMER = `
import { ClientError, createClient } from 'threatseal/client';

const [url = '', apiKey = '', publicKey = ''] = process.argv.slice(2);
const client = createClient({ url, apiKey, publicKey });
const page = await client.listCves({ limit: 1 });
const ids: string[] = page.items.map((item) => item.id);
// @ts-expect-error This would pass if the types had decayed to any.
page.items[0]?.no_such_field;
console.log(JSON.stringify({ ids, error: ClientError.name }));
`;

let folder: string;
let repository: string;

/** A repository of the files as they are now, committed or not, so that no build ever touches the checkout. */
beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), 'threatseal-install-'));
  repository = join(folder, 'repository');
  const listed = git(CHECKOUT, 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const path of listed.filter((path) => path && existsSync(join(CHECKOUT, path))))
    cpSync(join(CHECKOUT, path), join(repository, path));
  git(repository, 'init', '--quiet');
  git(repository, 'add', '.');
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  git(repository, ...author, 'commit', '--quiet', '--no-verify', '--message', 'Everything');
});

afterAll(() => rm(folder, { recursive: true, force: true }));

function git(cwd: string, ...args: string[]) {
  // Inside a git hook, GIT_DIR and its like would point every command at the checkout.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_')));
  return execFileSync('git', args, { cwd, env, encoding: 'utf8' });
}

async function run(cwd: string, program: string, args: string[], env: Record<string, string> = {}) {
  const { status, stdout, stderr } = await launch(program, args, env, cwd).ended;
  expect(status, `${program} ${args.join(' ')}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

async function pack() {
  const printed = await run(repository, 'npm', ['pack', '--json', '--pack-destination', folder], NPM_SETTINGS);
  return join(folder, JSON.parse(printed)[0].filename);
}

async function installInto(project: string, source: string) {
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), JSON.stringify({ name: 'consumer', private: true, type: 'module' }));
  await run(project, 'npm', ['install', source], NPM_SETTINGS);
}

async function compileConsumer(project: string) {
  writeFileSync(join(project, 'consumer.ts'), CONSUMER);
  const strictly = ['--strict', '--skipLibCheck', 'false', '--module', 'nodenext', '--target', 'es2023'];
  const nodeTypes = ['--types', 'node', '--typeRoots', join(CHECKOUT, 'node_modules/@types')];
  await run(project, join(CHECKOUT, 'node_modules/.bin/tsc'), [...strictly, ...nodeTypes, 'consumer.ts']);
}

async function startUp(project: string) {
  const { mongodbUri, redisUrl } = await freshServers();
  const env = { MONGODB_URI: mongodbUri, REDIS_URL: redisUrl, PORT: '0' };
  const up = launch(join(project, 'node_modules/.bin/threatseal'), ['up', '--no-sync'], env, project);
  const [apiKey] = await up.printed(/tsk_[\w-]+/);
  const [url] = await up.printed(/http:\/\/127\.0\.0\.1:\d+\/api\/v1/);
  return { url, apiKey };
}

test.each([
  { way: 'a git URL', name: 'from-git', source: async () => `git+${pathToFileURL(repository)}` },
  { way: 'the tarball of a fresh clone', name: 'from-tarball', source: pack },
])(
  'installed from $way, the stack runs and a strictly typed program gets a verified answer',
  async ({ name, source }) => {
    const project = join(folder, name);
    await installInto(project, await source());
    const installed = readdirSync(join(project, 'node_modules/threatseal')).filter((file) => file !== 'node_modules');
    expect(installed.sort()).toEqual(['LICENSE', 'README.md', 'dist', 'docs', 'package.json']);

    const [{ url, apiKey }] = await Promise.all([startUp(project), compileConsumer(project)]);
    const { manifest } = await (await fetch(`${url}/intel/public-key`)).json();
    const printed = await run(project, process.execPath, ['consumer.js', url, apiKey, manifest.data.public_key]);
    expect(JSON.parse(printed)).toEqual({ ids: [expect.stringMatching(/^CVE-/)], error: 'ClientError' });
    for (const page of ['/docs', '/openapi.json']) expect((await fetch(new URL(page, url))).status, page).toBe(200);
  },
  INSTALL_LIMIT_MS,
);
