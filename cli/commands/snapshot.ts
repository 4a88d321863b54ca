import type { Command } from 'commander';
import { PACKAGE_FEED } from '../../shared/contract/feeds/names.ts';
import { newestSnapshot, type SnapshotDetails } from '../../shared/server/stores/snapshot-store.ts';
import { formatCount } from '../../shared/text.ts';
import { toCursor } from '../../workers/catalogue/read/cursor.ts';
import { openStore } from '../../workers/catalogue/store/collections.ts';
import { buildSnapshotNow } from '../build-snapshot.ts';
import { printJson } from '../terminal/output.ts';
import { withContext } from '../with-context.ts';

export function declareSnapshot(program: Command): void {
  program
    .command('snapshot')
    .description('build the snapshots now; returns once they are served')
    .option('--json', 'print the result as JSON')
    .action((options: { json?: boolean }) =>
      withContext('snapshot', async (context) => {
        const store = await openStore(await context.database());
        const main = await buildSnapshotNow(store, context.settings);
        const packages = (await newestSnapshot(store.db, PACKAGE_FEED))?.metadata;
        if (options.json)
          return printJson({ ...withCursor(main), package_advisories: packages && withCursor(packages) });
        console.log(`The snapshot holds ${describeSize(main)}.`);
        if (packages?.records) console.log(`The package advisories' snapshot holds ${describeSize(packages)}.`);
      }),
    );
}

function withCursor({ head, ...details }: SnapshotDetails): object {
  return { ...details, cursor: toCursor(head) };
}

function describeSize({ records, unpacked_length }: SnapshotDetails): string {
  return `${formatCount(records)} records, ${formatCount(Math.ceil(unpacked_length / 1e6))} MB unpacked`;
}
