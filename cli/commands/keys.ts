import { type Command, InvalidArgumentError, Option } from 'commander';
import { PERMISSION_NAMES, PERMISSIONS, type Permission } from '../../shared/contract/permissions.ts';
import { refuse, ThreatsealError } from '../../shared/errors.ts';
import { fold } from '../../shared/names/fold.ts';
import type { Context } from '../../shared/server/process/context.ts';
import {
  type ApiKey,
  createKey,
  hasKeyShape,
  KEY_LIMITS,
  type KeyRequest,
  listKeys,
  revokeKey,
} from '../../shared/server/stores/api-keys.ts';
import { FAIL_FAST } from '../../shared/server/stores/redis.ts';
import { readUsage } from '../../shared/server/stores/usage.ts';
import { formatCount } from '../../shared/text.ts';
import { printJson, printTable } from '../terminal/output.ts';
import { withContext } from '../with-context.ts';

const MAX_LIMIT = 1e12;

interface Reporting {
  json?: boolean;
}

export function declareKeys(program: Command): void {
  const keys = program.command('keys').description('create, list and revoke API keys');
  keys
    .command('create')
    .description('create a key, and show it this once')
    .option('--name <name>', 'what the key is for', readName, 'unnamed')
    .addOption(
      new Option('--kind <kind>', 'sets the default limits').choices(Object.keys(KEY_LIMITS)).default('personal'),
    )
    .option('--classes <a,b>', `permission classes: ${PERMISSIONS.join(', ')} (default: all)`, readClasses)
    .option('--per-minute <n>', 'requests in any 60 seconds', readLimit)
    .option('--per-day <n>', 'requests per UTC day', readLimit)
    .option('--json', 'print the result as JSON')
    .action((options: KeyRequest & Reporting) => withContext('keys', (context) => create(context, options)));
  keys
    .command('list')
    .description("list the keys, with today's use")
    .option('--json', 'print the result as JSON')
    .action((options: Reporting) => withContext('keys', (context) => list(context, options)));
  keys
    .command('revoke')
    .description('revoke a key; every gateway refuses it within a second')
    .argument('<id>', 'as `keys list` shows it')
    .option('--json', 'print the result as JSON')
    .action((id: string, options: Reporting) => withContext('keys', (context) => revoke(context, id, options)));
}

async function create(context: Context, options: KeyRequest & Reporting): Promise<void> {
  const { key, secret } = await createKey(await context.database(), options);
  if (options.json) return printJson({ ...describe(key), key: secret });
  console.error(
    `Created ${key._id}: ${formatCount(key.per_minute)} a minute, ${formatCount(key.per_day)} a day. The key is shown only now:`,
  );
  console.log(secret);
}

async function list(context: Context, options: Reporting): Promise<void> {
  const redis = await context.redis(FAIL_FAST);
  const keys = await Promise.all(
    (await listKeys(await context.database())).map(async (key) => {
      const usage = await readUsage(redis, key._id);
      return { ...describe(key), used_today: usage.today, last_used_at: usage.lastUsedAt };
    }),
  );
  if (options.json) return printJson({ keys });
  printTable(
    ['ID', 'PREFIX', 'NAME', 'KIND', 'CLASSES', 'MINUTE', 'DAY', 'TODAY', 'STATE'],
    keys.map((key) => [
      ...[key.id, key.prefix, key.name, key.kind, key.classes.join(', ')],
      ...[key.per_minute, key.per_day, key.used_today].map(formatCount),
      key.revoked_at ? 'revoked' : 'live',
    ]),
  );
}

async function revoke(context: Context, id: string, options: Reporting): Promise<void> {
  if (hasKeyShape(id))
    throw new ThreatsealError(
      'bad_input',
      'That is a key, not its id. `threatseal keys list` shows each id beside the first characters of its key.',
    );
  const key = await revokeKey(await context.database(), id);
  if (!key) refuse(`No key has the id ${id}. \`threatseal keys list\` shows the ids.`);
  if (options.json) printJson(describe(key));
  else console.log(`Revoked ${key._id}.`);
}

function describe({
  _id,
  hash,
  classes,
  ...rest
}: ApiKey): Omit<ApiKey, '_id' | 'hash' | 'classes'> & { id: string; classes: string[] } {
  return { id: _id, ...rest, classes: classes.map((permission) => PERMISSION_NAMES[permission]) };
}

function readName(text: string): string {
  if (text.trim()) return text.trim();
  throw new InvalidArgumentError('It must not be blank.');
}

function readClasses(list: string): Permission[] {
  return list.split(',').map((given) => {
    const name = fold(given.trim());
    const permission = PERMISSIONS.find(
      (candidate) => name === candidate || name === fold(PERMISSION_NAMES[candidate]),
    );
    if (permission) return permission;
    const allowed = PERMISSIONS.map((candidate) => `${candidate} (${PERMISSION_NAMES[candidate]})`);
    throw new InvalidArgumentError(`The classes are ${allowed.join(', ')}.`);
  });
}

function readLimit(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= MAX_LIMIT) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number from 1 to ${MAX_LIMIT}.`);
}
