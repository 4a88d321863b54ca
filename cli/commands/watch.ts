import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, InvalidArgumentError } from 'commander';
import { ClientError } from '../../client/errors.ts';
import type { WatchOptions, WatchReport } from '../../client/watch/types.ts';
import { ThreatsealError } from '../../shared/errors.ts';
import { DAY_MS } from '../../shared/time.ts';
import { type CallerFlags, readCallerSettings } from '../caller-settings.ts';
import { keepHeapSmall } from '../heap.ts';
import { EXIT, exitStatusOf, reportFailure } from '../terminal/exit.ts';
import { collect, OPTIONS } from '../terminal/options.ts';
import { createProgress } from '../terminal/progress.ts';

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: DAY_MS };
const LONGEST_INTERVAL_MS = 7 * DAY_MS;

interface Options extends CallerFlags {
  mirror: string;
  state: string;
  organisations?: string;
  ignore?: string[];
  webhook?: string;
  email?: string[];
  every?: number;
  offline?: boolean;
  json?: boolean;
  encoding?: string;
  names?: string;
  distro?: string;
}

export function declareWatch(program: Command): void {
  program
    .command('watch')
    .description('update a mirror, check again, and report what changed since the last run')
    .argument('[paths...]', 'inventories, SBOMs, lock files, or folders to search')
    .requiredOption('--mirror <dir>', "the mirror's folder, or a new or empty one")
    .requiredOption('--state <file>', 'where the last run and its undelivered alerts are kept')
    .option('--organisations <file>', 'names and domains to look for among leak claims and breach notices')
    .addOption(OPTIONS.ignore)
    .option(
      '--webhook <url>',
      'post alerts for Slack, Teams, Mattermost or a program (default: THREATSEAL_WEBHOOK_URL)',
    )
    .option('--email <address>', 'mail alerts (needs THREATSEAL_SMTP_URL); may be repeated', collect)
    .option('--every <interval>', 'keep running, with this pause between passes, such as 15m or 6h', readInterval)
    .option('--offline', 'use the mirror as it is')
    .option('--json', 'print each pass as one line of JSON')
    .option('--encoding <name>', "the lists' encoding, such as windows-1251 (default: detected)")
    .addOption(OPTIONS.names)
    .addOption(OPTIONS.distro)
    .addOption(OPTIONS.url)
    .addOption(OPTIONS.publicKey)
    .action(runWatch);
}

function readInterval(text: string): number {
  const [, amount, unit = ''] = /^(\d+) ?([smhd])$/.exec(text.trim().toLowerCase()) ?? [];
  const interval = Number(amount) * (UNIT_MS[unit] ?? 0);
  if (interval > 0 && interval <= LONGEST_INTERVAL_MS) return interval;
  throw new InvalidArgumentError('Give a whole number with s, m, h or d, from 1s to 7d.');
}

async function runWatch(paths: string[], options: Options): Promise<void> {
  keepHeapSmall();
  const { mirror, state, organisations, ignore, encoding, names, distro, every } = options;
  const webhook = options.webhook ?? (process.env.THREATSEAL_WEBHOOK_URL?.trim() || undefined);
  if (every && [...paths, organisations].includes('-'))
    throw new ThreatsealError(
      'bad_input',
      '--every reads the lists again on each pass, so give files, not standard input.',
    );
  const { watch } = await import('../../client/watch/watch.ts');
  const progress = createProgress();
  const settings: WatchOptions = {
    ...{ paths, mirror, state, organisations, ignore, webhook, encoding, names, distro },
    service: options.offline ? undefined : { ...readCallerSettings(options), onProgress: progress.update },
    email: options.email && readMailSettings(options.email),
    onNotice: progress.say,
    async onReport(report) {
      progress.clear();
      await print(report, options.json ?? false);
    },
  };
  async function pass(): Promise<number> {
    const { warnings, failures } = await watch(settings).finally(progress.clear);
    for (const warning of warnings) progress.say(`warning: ${warning}`);
    for (const { message } of failures) progress.say(`error: ${message}`);
    const last = failures.at(-1);
    if (!last) return EXIT.done;
    return last instanceof ClientError ? exitStatusOf(last) : EXIT.serviceFailed;
  }

  // Bad input ends the first pass, while someone is looking. Later, a list may only be half written.
  process.exitCode = await pass().catch((error) => {
    if (every && !isBadInput(error)) return reportFailure(error);
    throw error;
  });
  if (!every) return;
  // A pass may be cut short at any point, so there is nothing to wait for.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(EXIT.done));
  for (;;) {
    await sleep(every);
    await pass().catch(reportFailure);
  }
}

function isBadInput(error: unknown): boolean {
  if (error instanceof ClientError) return exitStatusOf(error) === EXIT.badInput;
  return error instanceof ThreatsealError && error.code === 'bad_input';
}

function readMailSettings(given: string[]): WatchOptions['email'] {
  const smtpUrl = process.env.THREATSEAL_SMTP_URL?.trim();
  if (!smtpUrl)
    throw new ThreatsealError(
      'bad_input',
      '--email needs THREATSEAL_SMTP_URL, such as smtps://user:password@mail.example.com.',
    );
  const to = given.flatMap((list) => list.split(/[,;]/)).map((address) => address.trim());
  return { to, smtpUrl, from: process.env.THREATSEAL_MAIL_FROM?.trim() || undefined };
}

/** Rejects if the text was not written, so that it is kept for the next run. */
async function print(report: WatchReport, asJson: boolean): Promise<void> {
  const { writeInFull } = await import('../../client/watch/message.ts');
  const text = asJson ? JSON.stringify(report) : writeInFull(report);
  if (text === '') return;
  const failure = await new Promise((written) => process.stdout.write(`${text}\n`, written));
  if (failure) throw failure;
}
