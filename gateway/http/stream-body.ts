import type { StreamBody } from './engine.ts';

/** The bytes of a stream. Throws if they differ from its declared length, which the client must see as a failure. */
export async function* chunksOf({ stream, length }: StreamBody): AsyncGenerator<Uint8Array> {
  let total = 0;
  for await (const chunk of stream) {
    const bytes: Uint8Array = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
    total += bytes.length;
    if (length !== null && total > length) break;
    if (bytes.length > 0) yield bytes;
  }
  if (length !== null && total !== length) throw new Error(`A body declared as ${length} bytes came to ${total}`);
}
