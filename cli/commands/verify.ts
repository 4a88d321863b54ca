import { createReadStream } from 'node:fs';
import type { Command } from 'commander';
import { ClientError } from '../../client/errors.ts';
import { verifySaved } from '../../client/verify/verify-saved.ts';
import { countRecords } from '../../client/verify/verify-snapshot.ts';
import type { SnapshotSummary } from '../../shared/contract/changes.ts';
import type { Manifest } from '../../shared/contract/envelope.ts';
import { messageOf, refuse } from '../../shared/errors.ts';
import { formatCount } from '../../shared/text.ts';
import { readPinnedKey } from '../caller-settings.ts';
import { EXIT, exitStatusOf } from '../terminal/exit.ts';
import { printable, printJson } from '../terminal/output.ts';

interface Options {
  publicKey?: string;
  json?: boolean;
}

export function declareVerify(program: Command): void {
  program
    .command('verify')
    .description('check the signature of a saved response or snapshot, offline')
    .argument('<file>', 'the response or snapshot, gzipped or not; - is standard input')
    .option(
      '--public-key <key>',
      'base64, PEM, a file of either, or a saved /intel/public-key answer (default: THREATSEAL_PUBLIC_KEY)',
    )
    .option('--json', 'print the result as JSON')
    .action(verify);
}

async function verify(file: string, options: Options): Promise<void> {
  const key = readPinnedKey(options);
  if (!key) refuse('Give the key to trust in --public-key or THREATSEAL_PUBLIC_KEY.');
  const name = file === '-' ? 'standard input' : file;
  try {
    reportVerified(await verifySaved(chunksOf(file), key), options);
  } catch (error) {
    if (!(error instanceof ClientError)) throw error;
    reportRefused(name, error, options);
  }
}

async function* chunksOf(file: string): AsyncGenerator<Uint8Array> {
  try {
    yield* file === '-' ? process.stdin : createReadStream(file);
  } catch (cause) {
    refuse(`Cannot read ${file}: ${messageOf(cause)}`, { cause });
  }
}

function reportVerified({ kind, request, generated_at, key_id, data }: Manifest, { json }: Options): void {
  const records = kind === 'snapshot' ? countRecords(data as SnapshotSummary) : null;
  if (json) {
    printJson({ verified: true, kind, request, generated_at, key_id, records });
    return;
  }
  const query = Object.keys(request.query)
    .sort()
    .map((name) => `${name}=${request.query[name]}`)
    .join('&');
  const what = records === null ? kind : `${kind} of ${formatCount(records)} records`;
  console.log(printable(`Verified: ${what}, answering ${request.path}${query && `?${query}`}`));
  console.log(printable(`Signed at ${generated_at} by the key with the id ${key_id}`));
}

function reportRefused(name: string, error: ClientError, { json }: Options): void {
  if (json) printJson({ verified: false, error: { code: error.code, message: error.message } });
  console.error(printable(`error: ${name} is not verified. ${error.message}`));
  // No service is involved, so any failure other than a finding is bad input.
  process.exitCode = exitStatusOf(error) === EXIT.finding ? EXIT.finding : EXIT.badInput;
}
