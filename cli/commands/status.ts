import type { Command } from 'commander';
import type { Status } from '../../shared/contract/service.ts';
import { SOURCE_NAMES } from '../../shared/contract/sources.ts';
import { formatCount } from '../../shared/text.ts';
import { readStatus } from '../../workers/catalogue/read/status.ts';
import { openStore } from '../../workers/catalogue/store/collections.ts';
import { printJson, printTable } from '../terminal/output.ts';
import { withContext } from '../with-context.ts';

export function declareStatus(program: Command): void {
  program
    .command('status')
    .description('show the counts per feed and the freshness of each source')
    .option('--json', 'print the result as JSON')
    .action((options: { json?: boolean }) =>
      withContext('status', async (context) => {
        const status = await readStatus(await openStore(await context.database()), SOURCE_NAMES);
        if (options.json) printJson(status);
        else printStatus(status);
      }),
    );
}

function printStatus({ counts, sources, rebuild, snapshot_at }: Status): void {
  printTable(
    ['FEED', 'RECORDS'],
    Object.entries(counts).map(([feed, count]) => [feed, formatCount(count)]),
  );
  const rebuilding = rebuild?.map(({ feed, done, total }) => `${feed} ${formatCount(done)} of ${formatCount(total)}`);
  if (rebuilding) console.log(`\nRebuilding: ${rebuilding.join(', ')}`);
  console.log(`\nSnapshot: ${snapshot_at ?? 'none yet'}\n`);
  printTable(
    ['SOURCE', 'SYNC', 'LAST SUCCESS', 'NOTE'],
    sources.map((source) => [
      source.name,
      source.enabled ? (source.last_error?.startsWith('Waiting') ? 'waiting' : 'on') : 'off',
      source.last_success_at ?? 'never',
      source.last_error ?? '',
    ]),
  );
  const warned = sources.flatMap(({ name, warnings }) => warnings.map((warning) => [name, warning]));
  if (warned.length === 0) return;
  console.log();
  printTable(['SOURCE', 'WARNING'], warned);
}
