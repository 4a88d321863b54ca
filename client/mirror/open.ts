import { isDeepStrictEqual } from 'node:util';
import type { Records, SnapshotRecord } from '../../shared/contract/changes.ts';
import type { Feed } from '../../shared/contract/feeds/names.ts';
import { hasCode, refuse, ThreatsealError } from '../../shared/errors.ts';
import type { Index } from './indexes/index-file.ts';
import { joinSegments, type OpenSegments, openSegments } from './log/read-segments.ts';
import { type Copy, copiesIn, findDamage, readState, type State } from './state.ts';

export interface Mirror extends Omit<Copy, 'segments'> {
  get<Name extends Feed>(feed: Name, id: string): Records[Name] | null;
  /** Every record, or one feed's, in no promised order. */
  records(feed?: Feed): Generator<SnapshotRecord>;
  close(): void;
}

/** Opens a mirror's current state. Later updates do not change what it returns. */
export function openMirror(dir: string): Mirror {
  const { copy, opened } = openCopy(dir);
  const { segments: _, ...summary } = copy;
  return {
    ...summary,
    get(feed, id) {
      const text = opened.read(feed, id);
      return text && JSON.parse(text.toString()).record;
    },
    *records(feed) {
      for (const { text } of opened.latest(feed ? `${feed}/` : '')) if (text) yield JSON.parse(text.toString());
    },
    close: opened.close,
  };
}

/** Opens the committed copy with these indexes. `onBuild` is called if one must first be built from the records. */
export function openCopy(
  dir: string,
  indexes: Index[] = [],
  onBuild?: () => void,
): { copy: Copy; opened: OpenSegments } {
  for (;;) {
    const state = readState(dir);
    const copy = combine(dir, state);
    const damaged = findDamage(dir, [copy]);
    const sets: OpenSegments[] = [];
    try {
      if (!damaged) {
        for (const { segments } of copiesIn(state)) sets.push(openSegments(dir, segments, indexes, onBuild));
        return { copy, opened: joinSegments(sets) };
      }
    } catch (error) {
      joinSegments(sets).close();
      if (!(error instanceof Error && 'syscall' in error)) throw error;
      if (!hasCode(error, 'ENOENT'))
        throw new ThreatsealError('service_failed', `Cannot open the mirror in ${dir}: ${error.message}`, {
          cause: error,
        });
    }
    // If the state has changed, an update replaced the file meanwhile: try again.
    if (isDeepStrictEqual(readState(dir), state)) {
      throw new ThreatsealError(
        'bad_input',
        `The mirror in ${dir} is damaged: ${damaged ?? 'a file'} is missing or truncated. Run \`threatseal mirror ${dir}\` to fetch it again.`,
      );
    }
  }
}

/** A state's copies as one. It is as old as the oldest of them, and has the cursor of the first. */
export function combine(dir: string, state: State | null): Copy {
  const [first, second] = copiesIn(state);
  if (!first) refuse(`There is no mirror in ${dir} yet. Run \`threatseal mirror ${dir}\` first.`);
  if (!second) return first;
  return {
    ...first,
    updated_at: new Date(Math.min(Date.parse(first.updated_at), Date.parse(second.updated_at))).toISOString(),
    counts: { ...first.counts, ...second.counts },
    notices: [...first.notices, ...second.notices],
    ecosystems: second.ecosystems,
    segments: [...first.segments, ...second.segments],
  };
}
