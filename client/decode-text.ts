import { isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';
import { refuse } from '../shared/errors.ts';

const UNICODE = ['ascii', 'utf-8', 'utf-16', 'utf-16-le', 'utf-16-be', 'utf-32', 'utf-32-le', 'utf-32-be'];

/** The detector and the converter take long to load, and most files need neither. */
const load = createRequire(import.meta.url);

/** The likeliest of these encodings. Bytes that look like none of them count as UTF-8. */
export function detectEncoding(bytes: Uint8Array, includeEncodings: string[]): string {
  const { chardet }: typeof import('jschardet') = load('jschardet');
  const options = { includeEncodings, maxBytes: bytes.length || 1, noMatchEncoding: 'utf-8', preferSuperset: false };
  return chardet.detect(bytes, options).encoding ?? 'utf-8';
}

/** A user's file as text, without its byte-order mark. */
export function decodeText(bytes: Uint8Array, stated?: string): { text: string; encoding: string } {
  // ASCII in UTF-16 or UTF-32 is valid UTF-8 too, but has zero bytes.
  if (!stated && isUtf8(bytes) && !bytes.includes(0))
    return { text: new TextDecoder().decode(bytes), encoding: 'utf-8' };
  const iconv: typeof import('iconv-lite') = load('iconv-lite');
  if (stated && !iconv.encodingExists(stated))
    refuse(`"${stated}" is not an encoding, such as utf-8, windows-1251 or shift_jis.`);
  const encoding = stated ?? detectEncoding(bytes, [...UNICODE, 'cp1252', 'cp1254']);
  return { text: iconv.decode(bytes, encoding), encoding };
}
