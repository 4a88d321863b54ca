#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { parseEnv } from 'node:util';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { Command } from 'commander';
import { hasCode, messageOf, refuse } from '../shared/errors.ts';
import { optimiseLate } from './heap.ts';
import { refuseBlankArguments } from './terminal/blank-arguments.ts';
import { reportFailure } from './terminal/exit.ts';

/** Only the command that was asked for is loaded: `verify` should not pay for the database drivers. */
const COMMANDS: Record<string, () => Promise<(program: Command) => void>> = {
  up: async () => (await import('./commands/up.ts')).declareUp,
  gateway: async () => (await import('./commands/gateway.ts')).declareGateway,
  worker: async () => (await import('./commands/worker.ts')).declareWorker,
  import: async () => (await import('./commands/import.ts')).declareImport,
  sync: async () => (await import('./commands/sync.ts')).declareSync,
  status: async () => (await import('./commands/status.ts')).declareStatus,
  rebuild: async () => (await import('./commands/rebuild.ts')).declareRebuild,
  snapshot: async () => (await import('./commands/snapshot.ts')).declareSnapshot,
  suppress: async () => (await import('./commands/suppress.ts')).declareSuppress,
  keys: async () => (await import('./commands/keys.ts')).declareKeys,
  accounts: async () => (await import('./commands/accounts.ts')).declareAccounts,
  'signing-key': async () => (await import('./commands/signing-key.ts')).declareSigningKey,
  backup: async () => (await import('./commands/backup.ts')).declareBackup,
  restore: async () => (await import('./commands/restore.ts')).declareRestore,
  verify: async () => (await import('./commands/verify.ts')).declareVerify,
  mirror: async () => (await import('./commands/mirror.ts')).declareMirror,
  check: async () => (await import('./commands/check.ts')).declareCheck,
  watch: async () => (await import('./commands/watch.ts')).declareWatch,
  screen: async () => (await import('./commands/screen.ts')).declareScreen,
  export: async () => (await import('./commands/export.ts')).declareExport,
  mcp: async () => (await import('./commands/mcp.ts')).declareMcp,
};

const { version, description } = createRequire(import.meta.url)('../../package.json');

// `threatseal keys list | head -1` closes the pipe early, which is no fault.
process.stdout.on('error', () => {});

try {
  loadEnvFile();
  if (process.argv[2] === 'check') optimiseLate();
  const program = new Command('threatseal').description(description).version(version).exitOverride();
  program.hook('preAction', (_, command) => refuseBlankArguments(command));
  const asked = Object.entries(COMMANDS).filter(([name]) => name === process.argv[2]);
  for (const [, load] of asked.length > 0 ? asked : Object.entries(COMMANDS)) (await load())(program);
  await program.parseAsync();
} catch (error) {
  process.exitCode = reportFailure(error);
}

/** Reads `.env` in the working folder, if there is one. The real environment wins over it. */
function loadEnvFile(): void {
  let bytes: Buffer;
  try {
    bytes = readFileSync('.env');
  } catch (cause) {
    // A folder named `.env` is usually a Python virtual environment.
    if (hasCode(cause, 'ENOENT', 'EISDIR')) return;
    refuse(`Cannot read .env: ${messageOf(cause)}`, { cause });
  }
  // Decode by the byte-order mark: Windows editors add one, and PowerShell writes UTF-16.
  const text = legacyHookDecode(bytes);
  for (const [name, value] of Object.entries(parseEnv(text.replaceAll('\r\n', '\n')))) process.env[name] ??= value;
}
