import { ThreatsealError } from '../errors.ts';
import { shorten } from '../text.ts';

/** `at` counts from 0; the message counts from 1. */
export function invalidQuery(at: number, problem: string): ThreatsealError {
  return new ThreatsealError('invalid_query', `In "q" at position ${at + 1}: ${problem}`);
}

export function tooExpensive(problem: string): ThreatsealError {
  return new ThreatsealError('query_too_expensive', `"q" ${problem}.`);
}

export function quoted(text: string): string {
  return `"${shorten(text, 60)}"`;
}
