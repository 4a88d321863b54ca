import { stat } from 'node:fs/promises';
import { extname } from 'node:path';
import type { Terminal } from '../../client/report/grid.ts';
import { messageOf, ThreatsealError } from '../../shared/errors.ts';
import { printable } from './output.ts';
import { replaceFile } from './replace-file.ts';

const DEFAULT_WIDTH = 120;
const CHUNK_BYTES = 2 ** 19;

/** A report, whole or in parts. Bytes are UTF-8. */
export type Content = string | Iterable<string | Uint8Array>;

/** The format that was asked for, else the one that the output file's extension names, else the first. */
export function chooseFormat<Format extends string>(
  formats: readonly [Format, ...Format[]],
  { json, format, output }: { json?: boolean; format?: Format; output?: string },
): Format | 'json' {
  if (json && format && format !== 'json')
    throw new ThreatsealError('bad_input', `--json and --format ${format} contradict each other. Give one.`);
  const extension = extname(output ?? '').toLowerCase();
  return json ? 'json' : (format ?? formats.find((each) => extension === `.${each}`) ?? formats[0]);
}

export async function refuseToOverwrite(path: string, output: string | undefined, what = 'inventory'): Promise<void> {
  if (output === undefined) return;
  const [from, to] = await Promise.all([path, output].map((file) => stat(file, { bigint: true }).catch(() => null)));
  if (from?.isFile() && from.ino === to?.ino && from.dev === to.dev)
    throw new ThreatsealError('bad_input', `--output ${output} is the ${what} itself. Name another file.`);
}

export function terminalFor(output: string | undefined): Terminal {
  const onScreen = output === undefined && process.stdout.isTTY;
  const width = (onScreen && process.stdout.columns) || Number(process.env.COLUMNS) || DEFAULT_WIDTH;
  return { width: Math.max(width, 40), colour: onScreen && !process.env.NO_COLOR && process.env.TERM !== 'dumb' };
}

export async function deliver(text: Content, output: string | undefined): Promise<void> {
  if (output === undefined || output === '-') {
    // A write fails once the reader, such as `head`, has gone.
    for (const part of inChunks(text)) if (await new Promise((written) => process.stdout.write(part, written))) return;
    return;
  }
  await replaceFile(output, inChunks(text)).catch((cause) => {
    throw new ThreatsealError('bad_input', `Cannot write the report to ${output}: ${messageOf(cause)}`, { cause });
  });
  console.error(`Wrote ${printable(output)}`);
}

/** Joins small parts, as each write waits for the system. A chunk is overwritten when the next is asked for. */
function* inChunks(text: Content): Generator<string | Uint8Array> {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let held = 0;
  for (const part of typeof text === 'string' ? [text] : text) {
    const size = typeof part === 'string' ? Buffer.byteLength(part) : part.length;
    if (held > 0 && held + size > CHUNK_BYTES) {
      yield chunk.subarray(0, held);
      held = 0;
    }
    if (size > CHUNK_BYTES) {
      yield part;
      continue;
    }
    if (typeof part === 'string') chunk.write(part, held);
    else chunk.set(part, held);
    held += size;
  }
  yield chunk.subarray(0, held);
}
