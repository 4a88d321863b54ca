import { ThreatsealError } from '../shared/errors.ts';

type InTurn = <Result>(work: () => Promise<Result>) => Promise<Result>;

/** Runs a few pieces of work at a time, in order of arrival. When too many wait, more are refused as `unavailable`. */
export function createTurns(atOnce: number, maxWaiting: number, refusal: string): InTurn {
  const waiting: Array<() => void> = [];
  let running = 0;
  return async (work) => {
    if (running < atOnce) running++;
    else if (waiting.length < maxWaiting) await new Promise<void>((start) => waiting.push(start));
    else throw new ThreatsealError('unavailable', refusal);
    try {
      return await work();
    } finally {
      const next = waiting.shift();
      if (next) setImmediate(next);
      else running--;
    }
  };
}
