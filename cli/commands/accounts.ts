import { Argument, type Command } from 'commander';
import { organisationsOf, roleIn } from '../../gateway/accounts/access.ts';
import { isSignUpClosed, setDisabled, setSignUpClosed } from '../../gateway/accounts/accounts.ts';
import { readAccountSettings } from '../../gateway/accounts/settings.ts';
import { type Account, openStore, type Store } from '../../gateway/accounts/store.ts';
import { refuse } from '../../shared/errors.ts';
import { DEFAULT_PORT, type Settings } from '../../shared/server/process/settings.ts';
import { formatCount } from '../../shared/text.ts';
import { findStack } from '../stack/stack-file.ts';
import { printJson, printTable } from '../terminal/output.ts';
import { withContext } from '../with-context.ts';

interface Run {
  store: Store;
  settings: Settings;
  json?: boolean;
}

interface Description {
  id: string;
  email: string;
  created_at: Date;
  disabled_at: Date | null;
  live_keys: number;
  organisations: Array<{ id: string; name: string; role: string | undefined }>;
}

export function declareAccounts(program: Command): void {
  const accounts = program.command('accounts').description("manage the account centre's accounts");
  const declare = (name: string, description: string, work: (run: Run, given: string) => Promise<void>): Command => {
    const command = accounts.command(name).description(description).option('--json', 'print the result as JSON');
    return command.action((given: string) =>
      withContext('accounts', async ({ database, settings }) =>
        work({ store: await openStore(await database()), settings, json: command.opts().json }, given),
      ),
    );
  };
  const who = new Argument('<account>', 'its e-mail address or id');
  declare('list', 'list the accounts', list);
  declare('disable', "end an account's sessions and stop its keys", (run, given) =>
    toggle(run, given, true),
  ).addArgument(who);
  declare('enable', 'let a disabled account and its keys work again', (run, given) =>
    toggle(run, given, false),
  ).addArgument(who);
  declare('reset-link', 'print a link that sets a new password, once, within an hour', resetLink).addArgument(who);
  declare('sign-up', 'show, close or open sign-up on every gateway', signUp).addArgument(
    new Argument('[state]').choices(['open', 'closed']),
  );
}

async function list({ store, json }: Run): Promise<void> {
  const accounts: Description[] = [];
  for await (const account of store.accounts.find().sort({ createdAt: 1 }))
    accounts.push(await describe(store, account));
  if (json) return printJson({ accounts });
  printTable(
    ['ID', 'E-MAIL', 'CREATED', 'KEYS', 'STATE', 'ORGANISATIONS'],
    accounts.map((account) => [
      ...[account.id, account.email, account.created_at.toISOString().slice(0, 10), formatCount(account.live_keys)],
      account.disabled_at ? 'disabled' : 'active',
      account.organisations.map(({ name, role }) => `${name} (${role})`).join(', '),
    ]),
  );
}

async function toggle({ store, json }: Run, given: string, isDisabled: boolean): Promise<void> {
  await setDisabled(store, await requireAccount(store, given), isDisabled);
  const account = await requireAccount(store, given);
  if (json) printJson(await describe(store, account));
  else console.log(`${isDisabled ? 'Disabled' : 'Enabled'} ${account.email}.`);
}

async function resetLink({ store, settings, json }: Run, given: string): Promise<void> {
  const account = await requireAccount(store, given);
  if (account.disabledAt) refuse(`${account.email} is disabled. Enable it first.`);
  // Loaded only here, as `threatseal --help` loads every command.
  const { openIdentity } = await import('../../gateway/accounts/auth.ts');
  const { createResetLink } = await import('../../gateway/accounts/passwords.ts');
  const link = await createResetLink(await openIdentity(store), account, await findOrigin(settings));
  if (json) return printJson({ id: account._id, email: account.email, link });
  console.error(`This link sets a new password for ${account.email}. It works once, for an hour:`);
  console.log(link);
}

async function signUp({ store, settings, json }: Run, wanted: string | undefined): Promise<void> {
  const isClosedBySetting = readAccountSettings(settings).isSignUpClosed;
  if (wanted === 'open' && isClosedBySetting)
    refuse('The setting THREATSEAL_SIGN_UP keeps sign-up closed. Remove it first.');
  if (wanted) await setSignUpClosed(store, wanted === 'closed');
  const state = isClosedBySetting || (await isSignUpClosed(store)) ? 'closed' : 'open';
  if (json) printJson({ sign_up: state });
  else console.log(`Sign-up is ${state}.`);
}

async function requireAccount(store: Store, given: string): Promise<Account> {
  const account = await store.accounts.findOne({ $or: [{ _id: given }, { email: given.trim().toLowerCase() }] });
  if (account) return account;
  refuse(`There is no account ${given}. \`threatseal accounts list\` shows them.`);
}

async function describe(store: Store, { _id: id, email, createdAt, disabledAt }: Account): Promise<Description> {
  const organisations = await organisationsOf(store, id);
  return {
    id,
    email,
    created_at: createdAt,
    disabled_at: disabledAt ?? null,
    live_keys: await store.keys.countDocuments({ owner_id: id, revoked_at: null }),
    organisations: organisations.map((one) => ({ id: one._id, name: one.name, role: roleIn(one, id) })),
  };
}

async function findOrigin({ publicUrl, dataDir, port }: Settings): Promise<string> {
  if (publicUrl) return publicUrl;
  const stack = await findStack(dataDir);
  return stack ? new URL(stack.url).origin : `http://127.0.0.1:${port || DEFAULT_PORT}`;
}
