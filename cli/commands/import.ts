import { Argument, type Command } from 'commander';
import { SOURCE_NAMES } from '../../shared/contract/sources.ts';
import { publishHead } from '../../shared/server/cluster/head.ts';
import type { Context } from '../../shared/server/process/context.ts';
import { FAIL_FAST } from '../../shared/server/stores/redis.ts';
import { formatCount } from '../../shared/text.ts';
import { openCatalogue } from '../../workers/feeds/index.ts';
import { type ImportEvents, importFiles } from '../../workers/ingest/import-files.ts';
import type { Source } from '../../workers/ingest/source.ts';
import { describeCounts } from '../../workers/ingest/tally.ts';
import { writeInThread } from '../../workers/ingest/writer.ts';
import { SOURCES } from '../../workers/sources/index.ts';
import { tuneForLoading } from '../heap.ts';
import { EXIT } from '../terminal/exit.ts';
import { printJson } from '../terminal/output.ts';
import { createProgress } from '../terminal/progress.ts';
import { withContext } from '../with-context.ts';

const MAX_PROBLEMS_SHOWN = 50;

export function declareImport(program: Command): void {
  program
    .command('import')
    .description('load upstream files or folders (also .gz, .tar.gz, .zip); returns once they are served')
    .addArgument(new Argument('<source>', 'whose files they are').choices(SOURCE_NAMES))
    .argument('<paths...>', 'files or folders')
    .option('--json', 'print the result as JSON')
    .action((name: string, paths: string[], options: { json?: boolean }) => {
      const source = SOURCES.find((candidate) => candidate.name === name) as Source;
      return withContext('import', (context) => runImport(context, source, paths, options));
    });
}

async function runImport(
  context: Context,
  source: Source,
  paths: string[],
  options: { json?: boolean },
): Promise<void> {
  tuneForLoading();
  const store = await openCatalogue(await context.database());
  const redis = await context.redis(FAIL_FAST);
  const progress = createProgress();
  const problems: string[] = [];
  let problemCount = 0;
  const report = (problem: string): void => {
    if (++problemCount > MAX_PROBLEMS_SHOWN) return;
    problems.push(problem);
    progress.say(problem);
  };

  const events: ImportEvents = {
    async onBatch(counts, head) {
      // If Redis is unavailable, the query workers publish the head within a second of its return.
      if (head) await publishHead(redis, head).catch(() => {});
      progress.update(`${source.name}: ${describeCounts(counts, 'full')} so far`);
    },
    onRejected: (where, reason) => report(`rejected: ${where}: ${reason}`),
    onBadFile: (message) => report(`error: ${message}`),
    onWarning: (message) => report(`warning: ${message}`),
  };
  const result = await importFiles(store, source, paths, events, writeInThread(store, context)).finally(progress.clear);

  if (problemCount > problems.length)
    progress.say(`… and ${formatCount(problemCount - problems.length)} more problems`);
  const { failedFiles, ...counts } = result;
  if (options.json) printJson({ source: source.name, ...counts, failed_files: failedFiles, problems });
  else
    console.log(
      `${source.name}: ${describeCounts(counts, 'full')}${failedFiles > 0 ? `; unreadable files: ${formatCount(failedFiles)}` : ''}`,
    );
  const nothingLoaded =
    counts.rejected > 0 && counts.added + counts.changed + counts.unchanged + counts.held + counts.dropped === 0;
  if (failedFiles > 0 || nothingLoaded) process.exitCode = EXIT.badInput;
}
