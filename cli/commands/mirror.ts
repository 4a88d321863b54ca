import { type Command, InvalidArgumentError } from 'commander';
import { type MirrorUpdate, updateMirror } from '../../client/mirror/index.ts';
import { countRecords } from '../../client/verify/verify-snapshot.ts';
import { FEEDS, type Feed } from '../../shared/contract/feeds/names.ts';
import { formatCount } from '../../shared/text.ts';
import { type CallerFlags, readCallerSettings } from '../caller-settings.ts';
import { fetchInBulk } from '../fetch-in-bulk.ts';
import { collectAlone, keepHeapSmall } from '../heap.ts';
import { OPTIONS } from '../terminal/options.ts';
import { printJson } from '../terminal/output.ts';
import { createProgress } from '../terminal/progress.ts';

/** Indexing holds much and frees little, so a heap that may double is mostly waste. */
const HEAP_GROWTH_PERCENT = 20;

export function declareMirror(program: Command): void {
  program
    .command('mirror')
    .description('keep a verified local copy: the snapshot, then changes (needs THREATSEAL_API_KEY)')
    .argument('<dir>', "the mirror's folder, or a new or empty one")
    .option('--feeds <list>', `keep only these, or all (default: as last time): ${FEEDS.join(', ')}`, readFeeds)
    .addOption(OPTIONS.url)
    .addOption(OPTIONS.publicKey)
    .option('--json', 'print the result as JSON')
    .action(runMirror);
}

function readFeeds(text: string): readonly Feed[] {
  return text.split(',').flatMap((given) => {
    const name = given.trim().toLowerCase();
    const feeds = FEEDS.filter((feed) => name === feed || name === 'all');
    if (feeds.length === 0) throw new InvalidArgumentError(`Choose from: all, ${FEEDS.join(', ')}.`);
    return feeds;
  });
}

async function runMirror(dir: string, options: CallerFlags & { feeds?: Feed[]; json?: boolean }): Promise<void> {
  keepHeapSmall(HEAP_GROWTH_PERCENT);
  collectAlone();
  const settings = { ...readCallerSettings(options), feeds: options.feeds, fetch: fetchInBulk };
  const progress = createProgress();
  const result = await updateMirror(dir, { ...settings, onProgress: progress.update, onNotice: progress.say }).finally(
    progress.clear,
  );
  if (options.json) printJson(result);
  else console.log(describe(result));
}

function describe({
  took_snapshot,
  snapshot_at,
  upserted,
  deleted,
  counts,
  ecosystems,
  public_key,
}: MirrorUpdate): string {
  const total = countRecords({ counts });
  const changes = `${formatCount(upserted)} added or changed, ${formatCount(deleted)} deleted`;
  const start = took_snapshot ? `Took the snapshot of ${snapshot_at}, signed by the public key ${public_key}.\n` : '';
  const covered = ecosystems?.length ? `\nPackage advisories cover: ${ecosystems.join(', ')}.` : '';
  return `${start}The mirror is up to date: ${formatCount(total)} records (${changes}).${covered}`;
}
