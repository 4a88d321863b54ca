import { setFlagsFromString } from 'node:v8';

/**
 * Limits heap growth. On a machine with much memory, V8 otherwise lets the heap reach four times its live size before
 * collecting.
 */
export function keepHeapSmall(growthPercent = 150): void {
  setFlagsFromString(`--heap-growing-percent=${growthPercent}`);
}

/** Makes each thread collect its short-lived objects itself. When every core is busy, helpers only make it wait. */
export function collectAlone(): void {
  setFlagsFromString('--no-parallel-scavenge');
}

/**
 * Optimises only the hottest functions. Node 20 otherwise spends a third of a short run compiling code that the run
 * ends before using. Later versions do not have this flag.
 */
export function optimiseLate(): void {
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=2000000');
}
