import { basename, resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { CheckReport } from '../../client/check/types.ts';
import { LEVELS, type Level, reachesThreshold } from '../../client/report/threshold.ts';
import { announceIndexing, idleRuleNote } from '../../client/report/wording.ts';
import { formatCount } from '../../shared/text.ts';
import { keepHeapSmall } from '../heap.ts';
import { type Content, chooseFormat, deliver, refuseToOverwrite, terminalFor } from '../terminal/deliver.ts';
import { EXIT } from '../terminal/exit.ts';
import { OPTIONS } from '../terminal/options.ts';
import { printable } from '../terminal/output.ts';

const FORMATS = ['table', 'json', 'csv', 'html', 'sarif'] as const;
type Format = (typeof FORMATS)[number];

interface Options {
  mirror: string;
  json?: boolean;
  format?: Format;
  output?: string;
  failOn?: Level[];
  all?: boolean;
  encoding?: string;
  distro?: string;
  names?: string;
  ignore?: string[];
  baseline?: string;
}

export function declareCheck(program: Command): void {
  program
    .command('check')
    .description('match an inventory against a mirror, offline')
    .argument('<paths...>', 'inventories, SBOMs, lock files, or folders to search; - is standard input')
    .requiredOption('--mirror <dir>', 'a folder kept by `threatseal mirror`')
    .option('--json', 'print the result as JSON')
    .addOption(new Option('--format <format>', "default: the output file's extension, else table").choices(FORMATS))
    .option('--output <file>', 'write the report to a file')
    .option('--fail-on <levels>', `exit with 1 at any of: ${LEVELS.join(', ')} (default: any)`, readLevels)
    .option('--all', 'list every product and finding in the table or the page')
    .option('--encoding <name>', "the files' encoding, such as windows-1251 (default: detected)")
    .addOption(OPTIONS.names)
    .addOption(OPTIONS.distro)
    .addOption(OPTIONS.ignore)
    .option('--baseline <file>', 'an earlier --json; what it lists is set aside, so only new findings fail')
    .action(check);
}

async function check(paths: string[], options: Options): Promise<void> {
  const format = chooseFormat(FORMATS, options);
  keepHeapSmall(60);
  const { loadInventories } = await import('../../client/inventory/load-inventories.ts');
  const inventory = await loadInventories(paths, { encoding: options.encoding });
  for (const file of inventory.files.concat(options.names ?? [], options.ignore ?? []))
    await refuseToOverwrite(file, options.output);
  const { readNames } = await import('../../client/check/matchers/names-file.ts');
  const names = options.names === undefined ? [] : await readNames(options.names);
  const ignore =
    options.ignore && (await (await import('../../client/ignore/read-rules.ts')).readRules(options.ignore));
  const baseline =
    options.baseline === undefined
      ? undefined
      : await (await import('../../client/ignore/baseline.ts')).readBaseline(options.baseline);
  const { checkInventory } = await import('../../client/check/check.ts');
  const onIndexing = announceIndexing(options.mirror, (text) => console.error(printable(text)));
  let report = await checkInventory(options.mirror, inventory.rows, onIndexing, {
    distro: options.distro,
    names,
  });
  if (ignore) report = (await import('../../client/ignore/apply-rules.ts')).applyRules(report, ignore.rules);
  if (baseline) report = (await import('../../client/ignore/baseline.ts')).applyBaseline(report, baseline);
  const warnings = [...inventory.warnings, ...(ignore?.warnings ?? [])];
  await deliver(await render(format, report, paths, warnings, options), options.output);
  for (const warning of [...warnings, ...coverageWarnings(report)]) console.error(`warning: ${printable(warning)}`);
  if (reachesThreshold(report, options.failOn ?? ['any'])) process.exitCode = EXIT.finding;
}

function readLevels(text: string, earlier: Level[] = []): Level[] {
  const levels = text.split(',').map((name) => LEVELS.find((level) => level === name.trim().toLowerCase()));
  if (levels.every((level) => level !== undefined)) return [...earlier, ...levels];
  throw new InvalidArgumentError(`Allowed levels are ${LEVELS.join(', ')}.`);
}

function nameOf(path: string): string {
  return path === '-' ? 'standard input' : basename(resolve(path));
}

function coverageWarnings({ results, caveats = [], idle_rules = [] }: CheckReport): string[] {
  const unchecked = results.filter(({ known }) => !known).length;
  const messages = [...idle_rules.map(idleRuleNote), ...caveats.map(({ message }) => message)];
  if (unchecked === 0) return messages;
  return [
    ...messages,
    `${formatCount(unchecked)} of ${formatCount(results.length)} rows could not be checked, and may be affected.`,
  ];
}

async function render(
  format: Format,
  report: CheckReport,
  paths: string[],
  warnings: string[],
  options: Options,
): Promise<Content> {
  if (format === 'json') return (await import('../../client/report/json.ts')).renderJson(report);
  if (format === 'csv') return (await import('../../client/report/csv.ts')).renderCsv(report);
  if (format === 'sarif') return (await import('../../client/report/sarif.ts')).renderSarif(report, warnings);
  if (format === 'html') {
    const { renderHtml } = await import('../../client/report/html/page.ts');
    return renderHtml(report, {
      inventory: paths.map(nameOf).join(', '),
      checkedAt: new Date(),
      warnings,
      all: options.all,
    });
  }
  const { renderTable } = await import('../../client/report/table.ts');
  return renderTable(report, terminalFor(options.output), options.all ?? false);
}
