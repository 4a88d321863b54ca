import { distance } from 'fastest-levenshtein';
import { compareText, shorten } from '../../shared/text.ts';
import type { Store } from '../catalogue/store/collections.ts';
import { readEnablements } from '../catalogue/store/sync-state.ts';

const NEAR_NAMES = 3;
/** A list of unknown names gets hints for only its first few. */
export const MAX_HINTS = 5;

export interface Candidate {
  /** In the same normal form as the name that was asked for. */
  key: string;
  records: number;
}

export function quote(name: string): string {
  return `"${shorten(name, 80)}"`;
}

/** The candidates that are a typo away from `key`, or that begin with it. The best come first. */
export function nearest<Named extends Candidate>(key: string, candidates: Named[]): Named[] {
  const tolerance = key.length > 9 ? 2 : 1;
  const scored = candidates.map((candidate) => {
    const isNearInLength = Math.abs(candidate.key.length - key.length) <= tolerance;
    const slips = isNearInLength ? distance(key, candidate.key) : Number.POSITIVE_INFINITY;
    // Two swapped letters count as two slips.
    const isNear = slips <= tolerance || (slips === 2 && [...key].sort().join() === [...candidate.key].sort().join());
    return { candidate, rank: isNear ? 0 : candidate.key.startsWith(key) ? 1 : -1 };
  });
  return scored
    .filter(({ rank }) => rank >= 0)
    .sort(
      (a, b) =>
        a.rank - b.rank || b.candidate.records - a.candidate.records || compareText(a.candidate.key, b.candidate.key),
    )
    .slice(0, NEAR_NAMES)
    .map(({ candidate }) => candidate);
}

export function withNearNames(problem: string, names: string[]): string {
  return names.length === 0 ? problem : `${problem} Near names: ${names.map(quote).join(', ')}.`;
}

/** Says which source to turn on, or to wait for, if none of those that give `what` has ever loaded. */
export async function missingSource(store: Store, what: string, sources: string[]): Promise<string[]> {
  const loaded = await store.sources.findOne({ _id: { $in: sources }, last_success_at: { $type: 'string' } });
  if (loaded) return [];
  const enablements = await readEnablements(store);
  const enabled = sources.find((source) => enablements.get(source)?.enabled);
  if (enabled) return [`${what} comes from the source ${enabled}, which has not loaded yet: see /intel/status.`];
  return [
    `${what} comes from the source ${sources.join(' or ')}, which is not enabled. After reading its terms of use, the operator can turn it on with THREATSEAL_SOURCES_ON=${sources[0]}.`,
  ];
}
