import type { Run } from './wrk.ts';

export type Rounds<Name extends string = string> = Record<Name, Run[]>;

/**
 * Runs every contestant once in each round, so that a slow spell of the machine falls on all of them. The order is
 * reversed every other round, and a first round, which warms them up, is not counted.
 */
export async function interleave<Name extends string>(
  contestants: Record<Name, () => Promise<Run>>,
  rounds: number,
): Promise<Rounds<Name>> {
  const names = Object.keys(contestants) as Name[];
  const runs = Object.fromEntries(names.map((name) => [name, [] as Run[]])) as Rounds<Name>;
  for (let round = 0; round <= rounds; round++) {
    for (const name of round % 2 ? names.toReversed() : names) {
      const run = await contestants[name]();
      if (round > 0) runs[name].push(run);
    }
  }
  return runs;
}

export function median(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

export const spreadOf = (values: number[]) => ({
  median: median(values),
  min: Math.min(...values),
  max: Math.max(...values),
});
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export type Spread = ReturnType<typeof spreadOf>;
export type Summary = ReturnType<typeof summarise>;

export function summarise(runs: Run[]) {
  const cpu = Object.keys(runs[0]!.cpuMicros).map((name) => [name, median(runs.map((run) => run.cpuMicros[name]!))]);
  return {
    perSecond: spreadOf(runs.map((run) => run.perSecond)),
    p50Ms: spreadOf(runs.map((run) => run.p50Ms)),
    p99Ms: spreadOf(runs.map((run) => run.p99Ms)),
    bytesPerRequest: median(runs.map((run) => run.bytesPerRequest)),
    cpuMicros: Object.fromEntries(cpu) as Record<string, number>,
    requests: sum(runs.map((run) => run.requests)),
    signaturesChecked: sum(runs.map((run) => run.signaturesChecked)),
  };
}

export function summariseEach<Name extends string>(rounds: Rounds<Name>) {
  const entries = Object.entries<Run[]>(rounds).map(([name, runs]) => [name, summarise(runs)]);
  return Object.fromEntries(entries) as Record<Name, Summary>;
}
