import { setImmediate as nextTurn } from 'node:timers/promises';
import type { FindCursor } from 'mongodb';

/** A cursor's batches. MongoDB finds the next one while the caller works on the last. */
export async function* readAhead<Document>(cursor: FindCursor<Document>): AsyncIterable<Document[]> {
  let coming = cursor.hasNext();
  try {
    while (await coming) {
      const batch = cursor.readBufferedDocuments();
      coming = cursor.hasNext();
      // A failure surfaces at the next `await coming`.
      coming.catch(() => {});
      // The request must be on its way before the caller takes the processor.
      await nextTurn();
      yield batch;
    }
  } finally {
    await coming.catch(() => {});
    await cursor.close();
  }
}
