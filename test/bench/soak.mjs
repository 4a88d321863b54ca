// Runs the soak through vitest, which reads the TypeScript that it shares with the fault tests.
import { parseArgs } from 'node:util';
import { startVitest } from 'vitest/node';

const { values } = parseArgs({ options: { minutes: { type: 'string', default: '10' } } });
const minutes = Number(values.minutes);
if (!(minutes >= 1 && minutes <= 24 * 60)) {
  console.error('--minutes must be a number from 1 to 1440.');
  process.exit(2);
}

await startVitest('test', [], {
  config: false,
  watch: false,
  include: ['test/bench/soak.run.ts'],
  provide: { soakMinutes: minutes },
  testTimeout: (minutes + 5) * 60_000,
});
