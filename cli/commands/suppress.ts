import { Argument, type Command } from 'commander';
import { FEEDS, type Feed } from '../../shared/contract/feeds/names.ts';
import { readCveId } from '../../shared/cve-id.ts';
import { messageOf, refuse } from '../../shared/errors.ts';
import { publishHead } from '../../shared/server/cluster/head.ts';
import type { Context } from '../../shared/server/process/context.ts';
import { FAIL_FAST } from '../../shared/server/stores/redis.ts';
import { newestSnapshot } from '../../shared/server/stores/snapshot-store.ts';
import { createTextReader } from '../../workers/catalogue/read/read-records.ts';
import type { Store } from '../../workers/catalogue/store/collections.ts';
import { listSuppressions, suppress, unsuppress } from '../../workers/catalogue/write/suppress.ts';
import { findSlug } from '../../workers/feeds/gangs/queries.ts';
import { openCatalogue } from '../../workers/feeds/index.ts';
import { buildSnapshotNow } from '../build-snapshot.ts';
import { printJson, printTable } from '../terminal/output.ts';
import { withContext } from '../with-context.ts';

interface Options {
  undo?: boolean;
  list?: boolean;
  json?: boolean;
}

export function declareSuppress(program: Command): void {
  program
    .command('suppress')
    .description('take a record out of everything served; later syncs do not bring it back')
    .addArgument(new Argument('[feed]', "the record's feed").choices(FEEDS))
    .argument('[id]', "its id, or a gang's slug or name")
    .option('--undo', 'serve it again')
    .option('--list', 'show what is suppressed')
    .option('--json', 'print the result as JSON')
    .action((feed: Feed | undefined, id: string | undefined, options: Options) => {
      if (options.list) return withContext('suppress', (context) => list(context, feed, options));
      if (!feed || !id) refuse('Give a feed and an id, or --list.');
      return withContext('suppress', (context) => change(context, feed, id, options));
    });
}

async function change(context: Context, feed: Feed, given: string, { undo, json }: Options): Promise<void> {
  const store = await openCatalogue(await context.database());
  const redis = await context.redis(FAIL_FAST);
  const { id, ...head } = await (undo ? unsuppress : suppress)(store, feed, await findId(store, feed, given.trim()));
  await publishHead(redis, head);
  // A suppression withdraws the snapshot, which holds the record.
  if (!undo && (await newestSnapshot(store.db))) {
    await buildSnapshotNow(store, context.settings).catch((error) => {
      console.error(
        `No snapshot is served until the snapshot worker builds one, as this command could not: ${messageOf(error)}`,
      );
    });
  }
  if (json) printJson({ feed, id, suppressed: !undo });
  else console.log(undo ? `${id} in ${feed} is served again.` : `${id} in ${feed} is suppressed.`);
}

/** Takes the spellings that the record's own route does. */
async function findId(store: Store, feed: Feed, given: string): Promise<string> {
  if (feed === 'cves') return readCveId(given) ?? given;
  return feed === 'gangs' ? findSlug(store, createTextReader(store, 'item'), given) : given;
}

async function list(context: Context, feed: Feed | undefined, { json }: Options): Promise<void> {
  const all = await listSuppressions(await openCatalogue(await context.database()));
  const suppressions = all.filter((one) => !feed || one.feed === feed);
  if (json) printJson({ suppressions });
  else
    printTable(
      ['FEED', 'ID', 'SINCE'],
      suppressions.map((one) => [one.feed, one.id, one.suppressed_at]),
    );
}
