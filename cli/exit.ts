import { CommanderError } from 'commander';
import { messageOf, ThreatsealError } from '../shared/errors.ts';

export const EXIT = { done: 0, finding: 1, badInput: 2, serviceFailed: 3 } as const;

/** Says what went wrong, and gives the exit status for it. */
export function reportFailure(error: unknown): number {
  // Commander has printed its own message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  if (error instanceof ThreatsealError) {
    console.error(`error: ${error.message}`);
    return error.code === 'bad_input' ? EXIT.badInput : EXIT.serviceFailed;
  }
  if (error instanceof Error && error.name.startsWith('Mongo'))
    console.error(`error: MongoDB failed: ${messageOf(error)}`);
  else console.error(error);
  return EXIT.serviceFailed;
}
