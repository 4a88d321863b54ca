import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { ClientError } from '../errors.ts';
import { type Chunks, joinBytes, toBytes } from './bytes.ts';

/** A saved file's text as UTF-8, whether it is gzipped, has a byte-order mark, or is UTF-16. */
export async function* savedText(file: Chunks): AsyncGenerator<Uint8Array> {
  const packed = await peek(file, 2);
  const isGzip = packed.start[0] === 0x1f && packed.start[1] === 0x8b;
  const { start, chunks } = await peek(isGzip ? gunzip(packed.chunks) : packed.chunks, 3);
  const encoding = encodingOf(start);
  yield* encoding ? transcode(chunks, encoding) : chunks;
}

/** The first `size` bytes or more, and all of the chunks again. */
export async function peek(source: Chunks, size: number): Promise<{ start: Uint8Array; chunks: Chunks }> {
  const rest = chain(source);
  const parts = [];
  for (let held = 0; held < size; ) {
    const next = await rest.next();
    if (next.done) break;
    parts.push(next.value);
    held += next.value.length;
  }
  return { start: joinBytes(parts), chunks: chain(parts, rest) };
}

async function* chain(...sources: Chunks[]): AsyncGenerator<Uint8Array> {
  for (const source of sources) yield* source;
}

/** Null for plain UTF-8. JSON starts with an ASCII character, so a zero byte tells UTF-16 that has no mark. */
export function encodingOf([first, second, third]: Uint8Array): string | null {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return 'utf-16be';
  return first === 0xef && second === 0xbb && third === 0xbf ? 'utf-8' : null;
}

/** The decoder drops the byte-order mark. What it cannot read becomes U+FFFD, which fails the signature. */
async function* transcode(chunks: Chunks, encoding: string): AsyncGenerator<Uint8Array> {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of chunks) yield toBytes(decoder.decode(chunk, { stream: true }));
  yield toBytes(decoder.decode());
}

async function* gunzip(chunks: Chunks): AsyncGenerator<Uint8Array> {
  const unpacker = createGunzip({ chunkSize: 2 ** 16 });
  let packedBytes = 0;
  async function* counted(): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      packedBytes += chunk.length;
      yield chunk;
    }
  }
  try {
    // A failure anywhere in the pipeline reaches its last stream, which is read here.
    yield* pipeline(counted, unpacker, () => {});
  } catch (cause) {
    const { code = '', message } = cause as NodeJS.ErrnoException;
    if (code === 'Z_BUF_ERROR') throw new ClientError('truncated', 'It is cut short: its gzip never ends.', { cause });
    throw code.startsWith('Z_') ? new ClientError('malformed', `Its gzip is damaged: ${message}.`, { cause }) : cause;
  }
  if (unpacker.bytesWritten < packedBytes)
    throw new ClientError('malformed', 'Bytes follow the end of its gzip, and no signature covers them.');
}
