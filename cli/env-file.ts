import { readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { messageOf, ThreatsealError } from '../shared/errors.ts';

/** Reads `.env` in the working folder, if there is one. The real environment wins over it. */
export function loadEnvFile(): void {
  let bytes: Buffer;
  try {
    bytes = readFileSync('.env');
  } catch (cause) {
    // A folder of that name is someone's Python environment.
    if (['ENOENT', 'EISDIR'].includes((cause as NodeJS.ErrnoException).code ?? '')) return;
    throw new ThreatsealError('bad_input', `Cannot read .env: ${messageOf(cause)}`, { cause });
  }
  // Windows editors add a byte-order mark, and PowerShell writes UTF-16; either would hide a setting silently.
  const text = new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(bytes);
  for (const [name, value] of Object.entries(parseEnv(text.replaceAll('\r\n', '\n')))) process.env[name] ??= value;
}
