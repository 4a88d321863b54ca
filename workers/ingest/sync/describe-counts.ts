import type { Counts } from '../tally.ts';

/** Names only what happened, as most runs change little. */
export function describeCounts(counts: Counts): string {
  const kinds = Object.entries(counts).filter(([, count]) => count > 0);
  return kinds.map(([kind, count]) => `${count.toLocaleString('en-US')} ${kind}`).join(', ') || 'nothing new';
}
