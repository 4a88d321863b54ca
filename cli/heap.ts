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

/**
 * For a long load, which has two heaps. It also inlines less: upstream records come in many shapes, so Node 20 compiles
 * the largest functions about ten times each, and smaller ones run as fast.
 */
export function tuneForLoading(): void {
  keepHeapSmall(100);
  if (!process.versions.node.startsWith('20.')) return;
  setFlagsFromString('--max-inlined-bytecode-size=120 --max-inlined-bytecode-size-cumulative=200');
}
