#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command } from 'commander';
import { declareGateway } from './commands/gateway.ts';
import { declareImport } from './commands/import.ts';
import { declareKeys } from './commands/keys.ts';
import { declareSnapshot } from './commands/snapshot.ts';
import { declareStatus } from './commands/status.ts';
import { declareSuppress } from './commands/suppress.ts';
import { declareSync } from './commands/sync.ts';
import { declareUp } from './commands/up.ts';
import { declareWorker } from './commands/worker.ts';
import { loadEnvFile } from './env-file.ts';
import { reportFailure } from './exit.ts';

const { version, description } = createRequire(import.meta.url)('../../package.json');

const program = new Command('threatseal').description(description).version(version).exitOverride();
for (const declare of [
  declareUp,
  declareGateway,
  declareWorker,
  declareImport,
  declareSync,
  declareStatus,
  declareSnapshot,
  declareKeys,
  declareSuppress,
])
  declare(program);

// `threatseal keys list | head -1` closes the pipe early, which is no fault.
process.stdout.on('error', () => {});

try {
  loadEnvFile();
  await program.parseAsync();
} catch (error) {
  process.exitCode = reportFailure(error);
}
