import { dirname, join, resolve } from 'node:path';
import { Argument, type Command, Option } from 'commander';
import { FEEDS, type Feed } from '../../shared/contract/feeds/names.ts';
import { refuse, ThreatsealError } from '../../shared/errors.ts';
import { MAX_CELL_LENGTH } from '../../shared/spreadsheet.ts';
import { counted, formatCount } from '../../shared/text.ts';
import { chooseFormat, deliver } from '../terminal/deliver.ts';
import { printable } from '../terminal/output.ts';

const FORMATS = ['csv', 'jsonl', 'ndjson', 'json'] as const;

interface Options {
  mirror: string;
  json?: boolean;
  format?: (typeof FORMATS)[number];
  output?: string;
}

export function declareExport(program: Command): void {
  program
    .command('export')
    .description("write a mirror's feed as CSV or JSON lines, offline")
    .addArgument(new Argument('<feed>', 'the feed to write').choices(FEEDS))
    .requiredOption('--mirror <dir>', 'a folder kept by `threatseal mirror`')
    .option('--json', 'write JSON lines')
    .addOption(
      new Option(
        '--format <format>',
        "all but csv mean JSON lines; default: the output file's extension, else csv",
      ).choices(FORMATS),
    )
    .option('--output <file>', 'write to a file')
    .action(exportFeed);
}

async function exportFeed(feed: Feed, { mirror: dir, json, format, output }: Options): Promise<void> {
  const isCsv = chooseFormat(FORMATS, { json: json && (format ?? 'csv') === 'csv', format, output }) === 'csv';
  if (output !== undefined && output !== '-' && dirname(resolve(output)) === resolve(dir))
    refuse(`--output ${output} is inside the mirror. Name a file elsewhere.`);
  const { openMirror } = await import('../../client/mirror/open.ts');
  const { renderFeedCsv } = await import('../../client/report/feed-csv.ts');
  const mirror = openMirror(dir);
  let [written, cut, isSample] = [0, 0, false];
  function* records(): Generator<object> {
    for (const { record } of mirror.records(feed)) {
      written++;
      isSample ||= 'sources' in record && record.sources.includes('sample');
      yield record;
    }
  }
  try {
    if (!(feed in mirror.counts) && mirror.records(feed).next().done)
      throw new ThreatsealError(
        'bad_input',
        `The mirror in ${dir} does not keep ${feed}. Add it to the \`--feeds\` of \`threatseal mirror\`.`,
      );
    await deliver(isCsv ? renderFeedCsv(feed, records(), () => cut++) : jsonLines(records()), output);
  } finally {
    mirror.close();
  }
  console.error(
    `Exported ${counted(written, 'record')} of ${feed}, as of ${mirror.updated_at}. ` +
      `Pass them on with the credits under "notices" in ${printable(join(dir, 'mirror.json'))}.`,
  );
  if (feed === 'incidents') console.error("Each is a criminal's allegation, not a fact.");
  if (isSample) console.error('warning: These records are only the built-in sample.');
  if (cut > 0)
    console.error(
      `warning: Cells cut at ${formatCount(MAX_CELL_LENGTH)} characters, to fit a spreadsheet: ${formatCount(cut)}. JSON lines keep everything.`,
    );
}

function* jsonLines(records: Iterable<object>): Generator<string> {
  for (const record of records) yield `${JSON.stringify(record)}\n`;
}
