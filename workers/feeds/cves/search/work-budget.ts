import { tooExpensive } from '../../../../shared/query/query-error.ts';

/**
 * A step is about the work of comparing one word of a record's text with a phrase. The costliest five common words or
 * phrases take about 40 steps for each CVE in the catalogue.
 */
export const MAX_STEPS = 75_000_000;
/** A search that needs more than this waits for its turn, so that it does not delay the quick ones. */
const QUICK_STEPS = 1_500_000;
const NOT_QUICK = new Error('The search is not a quick one');

/** Counts steps of work. It may throw, to end the search. */
export type Spend = (steps: number) => void;

/** One query's budget. It counts work, not time, so a busy machine refuses no more queries than an idle one. */
export function createBudget(): Spend {
  return limitedTo(MAX_STEPS, () =>
    tooExpensive(
      'takes too much work to search. Use fewer phrases of very common words and fewer short prefixes, or add a rarer word or a filter such as published>=2025',
    ),
  );
}

/** Runs `search` at once. If it proves slow, it is abandoned and run again through `inTurn`, with the whole budget. */
export function searchWithinBudget<Result>(
  search: (spend: Spend) => Result,
  inTurn: (task: () => Result) => Promise<Result>,
): Result | Promise<Result> {
  try {
    return search(limitedTo(QUICK_STEPS, () => NOT_QUICK));
  } catch (error) {
    if (error !== NOT_QUICK) throw error;
    return inTurn(() => search(createBudget()));
  }
}

function limitedTo(limit: number, failure: () => Error): Spend {
  let spent = 0;
  return (steps) => {
    spent += steps;
    if (spent > limit) throw failure();
  };
}
