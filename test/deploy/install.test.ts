import { execFile, execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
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

/** Inside a git hook, GIT_DIR and its like would point every command at the checkout. */
const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_')));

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

// Both installs run at once, as each keeps only one core busy.
beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'threatseal-install-'));
  repository = join(folder, 'repository');
  copyCheckout();
  const installs = [
    installInto('a git URL', `git+${pathToFileURL(repository)}`),
    pack().then((tarball) => installInto('a tarball', tarball)),
  ];
  // Neither may still be writing when the folder is removed.
  await Promise.allSettled(installs);
  await Promise.all(installs);
}, INSTALL_LIMIT_MS);

afterAll(() => rm(folder, { recursive: true, force: true }));

/** A repository of the files as they are now, committed or not, so that no build ever touches the checkout. */
function copyCheckout() {
  const listed = git(CHECKOUT, 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const path of listed.filter((path) => path && existsSync(join(CHECKOUT, path))))
    cpSync(join(CHECKOUT, path), join(repository, path));
  git(repository, 'init', '--quiet');
  git(repository, 'add', '.');
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  git(repository, ...author, 'commit', '--quiet', '--no-verify', '--message', 'Everything');
}

function git(cwd: string, ...args: string[]) {
  return execFileSync('git', args, { cwd, env: inherited, encoding: 'utf8' });
}

async function npm(cwd: string, ...args: string[]) {
  const env = { ...inherited, ...NPM_SETTINGS };
  return (await promisify(execFile)('npm', args, { cwd, env, timeout: INSTALL_LIMIT_MS })).stdout;
}

async function run(cwd: string, program: string, args: string[]) {
  const { status, stdout, stderr } = await launch(program, args, {}, cwd).ended;
  expect(status, `${program} ${args.join(' ')}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

/** With the checkout's build: the git URL already tests building from nothing, which takes a minute. */
async function pack() {
  cpSync(join(CHECKOUT, 'dist'), join(repository, 'dist'), { recursive: true });
  const printed = await npm(repository, 'pack', '--ignore-scripts', '--json', '--pack-destination', folder);
  return join(folder, JSON.parse(printed)[0].filename);
}

async function installInto(name: string, source: string) {
  const project = join(folder, name);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), JSON.stringify({ name: 'consumer', private: true, type: 'module' }));
  await npm(project, 'install', source);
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

test.each(['a git URL', 'a tarball'])(
  'installed from %s, the stack runs and a strictly typed program gets a verified answer',
  async (name) => {
    const project = join(folder, name);
    const installed = readdirSync(join(project, 'node_modules/threatseal')).filter((file) => file !== 'node_modules');
    expect(installed.sort()).toEqual(['LICENSE', 'README.md', 'dist', 'docs', 'package.json']);

    const [{ url, apiKey }] = await Promise.all([startUp(project), compileConsumer(project)]);
    const { manifest } = await (await fetch(`${url}/intel/public-key`)).json();
    const printed = await run(project, process.execPath, ['consumer.js', url, apiKey, manifest.data.public_key]);
    expect(JSON.parse(printed)).toEqual({ ids: [expect.stringMatching(/^CVE-/)], error: 'ClientError' });
    for (const page of ['/docs', '/openapi.json']) expect((await fetch(new URL(page, url))).status, page).toBe(200);
  },
  120_000,
);
