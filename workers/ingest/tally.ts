import { formatCount } from '../../shared/text.ts';
import type { Outcome } from '../catalogue/write/write-records.ts';

export interface Counts {
  added: number;
  changed: number;
  unchanged: number;
  rejected: number;
  removed: number;
  /** Facts that are kept but make no record of their own, such as a score for a CVE that has not arrived. */
  held: number;
  /** Upstream entries that describe no record, such as a leak site's post that names no victim. */
  dropped: number;
}

type Kind = Exclude<keyof Counts, 'rejected'>;

/** A record met several times in one load counts once, under whichever of its outcomes comes last in this list. */
const PRECEDENCE: Kind[] = ['unchanged', 'held', 'changed', 'added', 'removed', 'dropped'];

export interface Tally {
  counts: Counts;
  note(record: string, outcome: Exclude<Outcome, object> | 'dropped'): void;
}

export function createTally(): Tally {
  const counts: Counts = { added: 0, changed: 0, unchanged: 0, rejected: 0, removed: 0, held: 0, dropped: 0 };
  const kinds = new Map<string, Kind>();
  return {
    counts,
    note(record, outcome) {
      const kind = outcome === 'absent' ? 'held' : outcome;
      const before = kinds.get(record);
      if (before && PRECEDENCE.indexOf(before) >= PRECEDENCE.indexOf(kind)) return;
      if (before) counts[before]--;
      counts[kind]++;
      kinds.set(record, kind);
    },
  };
}

const USUAL_KINDS: Array<keyof Counts> = ['added', 'changed', 'unchanged', 'rejected'];
const KINDS: Array<keyof Counts> = [...USUAL_KINDS, 'removed', 'held', 'dropped'];
const NOTES: Partial<Record<keyof Counts, string>> = {
  held: ' (no record of their own)',
  dropped: ' (no victim named)',
};

/** `brief` leaves out zeros, as most syncs change little. `full` shows the usual ones, and explains the rare ones. */
export function describeCounts(counts: Counts, style: 'brief' | 'full' = 'brief'): string {
  const isFull = style === 'full';
  const shown = KINDS.filter((kind) => counts[kind] > 0 || (isFull && USUAL_KINDS.includes(kind)));
  const parts = shown.map((kind) => {
    const note = (isFull && NOTES[kind]) || '';
    return `${formatCount(counts[kind])} ${kind}${note}`;
  });
  return parts.join(', ') || 'nothing new';
}
