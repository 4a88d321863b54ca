import { Argument, type Command } from 'commander';
import { FEEDS, type Feed } from '../../shared/contract/feeds/names.ts';
import { publishHead } from '../../shared/server/cluster/head.ts';
import type { Context } from '../../shared/server/process/context.ts';
import { FAIL_FAST } from '../../shared/server/stores/redis.ts';
import { formatCount } from '../../shared/text.ts';
import { openCatalogue } from '../../workers/feeds/index.ts';
import { runRebuild } from '../../workers/upgrade/run-rebuild.ts';
import { scheduleRebuild } from '../../workers/upgrade/upgrade.ts';
import { EXIT } from '../terminal/exit.ts';
import { printJson } from '../terminal/output.ts';
import { createProgress } from '../terminal/progress.ts';
import { withContext } from '../with-context.ts';

export function declareRebuild(program: Command): void {
  program
    .command('rebuild')
    .description('derive the records again from their stored facts; an upgrade does this by itself')
    .addArgument(new Argument('[feed]', 'only this feed').choices(FEEDS))
    .option('--json', 'print the result as JSON')
    .action((feed: Feed | undefined, options: { json?: boolean }) =>
      withContext('rebuild', (context) => run(context, feed ? [feed] : [...FEEDS], options.json)),
    );
}

async function run(context: Context, feeds: Feed[], json = false): Promise<void> {
  const store = await openCatalogue(await context.database());
  const redis = await context.redis(FAIL_FAST);
  const progress = createProgress();
  await scheduleRebuild(store, feeds);
  const { checked, changed, failed, failures } = await runRebuild(store, async ({ pending: [next] }, head) => {
    if (next) progress.update(`${next.feed}: ${formatCount(next.done)} of ${formatCount(next.total)}`);
    await publishHead(redis, head);
  }).finally(progress.clear);

  for (const failure of failures) progress.say(failure);
  if (json) printJson({ checked, changed, failed });
  else console.log(`${formatCount(checked)} checked, ${formatCount(changed)} changed, ${formatCount(failed)} failed`);
  if (failed > 0) process.exitCode = EXIT.serviceFailed;
}
