import { Argument, type Command } from 'commander';
import type { Context } from '../../shared/server/process/context.ts';
import { keepHeapSmall } from '../heap.ts';

/** Loaded on demand, so that a process holds only its own role's code. */
const ROLES: Record<string, () => Promise<(context: Context) => Promise<void>>> = {
  query: async () => (await import('../../workers/query/start.ts')).startQueryWorker,
  ingest: async () => (await import('../../workers/ingest/start.ts')).startIngestWorker,
  snapshot: async () => (await import('../../workers/snapshot/start.ts')).startSnapshotWorker,
};

export function declareWorker(program: Command): void {
  program
    .command('worker')
    .description('run one worker')
    .addArgument(new Argument('[role]', 'what it does').choices(Object.keys(ROLES)).default('query'))
    .action(async (role: string) => {
      const [{ runRole }, start] = await Promise.all([import('../run-role.ts'), ROLES[role]?.()]);
      await runRole(`${role} worker`, async (context) => {
        // Its heap is mostly the index, which stays, so the usual growth would be over 100 MB of garbage.
        if (role === 'query') keepHeapSmall(40);
        await start?.(context);
        return {};
      });
    });
}
