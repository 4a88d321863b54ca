import { hasCode, messageOf } from '../../../../../shared/errors.ts';
import type { Log } from '../../../../../shared/server/process/log.ts';
import type { Store } from '../../../../catalogue/store/collections.ts';
import { isInHistory, readHead } from '../../../../catalogue/store/history.ts';
import type { CveIndex } from '../cve-index.ts';
import { type Position, readCopy, saveCopy } from './index-copy.ts';

/** Fewer records than this are indexed in about a second, so they are not worth a new copy. */
const WORTH_A_COPY = 10_000;

/** Keeps a disposable copy of the index on disk, from which the next worker starts. No fault of the copy is fatal. */
export interface CopyKeeper {
  /** Null if there is no sound copy of this catalogue. */
  read(): Promise<Position | null>;
  /** Replaces the copy once the index is well ahead of it, and the catalogue has not moved since the last call. */
  refresh(position: Position): Promise<void>;
}

export function keepCopy(folder: string, store: Store, log: Log): CopyKeeper {
  /** How many writes each index had taken when it was last read or stored. */
  const copiedAt = new WeakMap<CveIndex, number>();
  let lastToken = '';

  function ignore(cause: string): null {
    log.info({ folder, cause }, 'Ignoring the stored copy of the index');
    return null;
  }

  return {
    async read() {
      let copy: Position;
      try {
        copy = readCopy(folder);
      } catch (error) {
        return hasCode(error, 'ENOENT') ? null : ignore(messageOf(error));
      }
      if (!(await isInHistory(store, copy.head)))
        return ignore('It is of another catalogue, or from before a restore.');
      // Catching up is slower than loading, record for record.
      if ((await readHead(store)).seq - copy.head.seq > copy.index.docCount) return ignore('It is too far behind.');
      copiedAt.set(copy.index, copy.index.applied);
      return copy;
    },
    async refresh(position) {
      const { index, head } = position;
      const isQuiet = head.token === lastToken;
      lastToken = head.token;
      if (!isQuiet || index.applied - (copiedAt.get(index) ?? 0) < WORTH_A_COPY) return;
      try {
        if (!(await saveCopy(folder, position))) return;
        log.info({ folder }, 'Stored a copy of the index');
      } catch (error) {
        log.warn({ folder, cause: messageOf(error) }, 'Cannot store a copy of the index, so the next start is slower');
      }
      copiedAt.set(index, index.applied);
    },
  };
}
