import { closeSync, fstatSync, fsyncSync, openSync, readSync, writeFileSync } from 'node:fs';

/** Where a line is in its file, in bytes, without its newline. */
export type Place = [offset: number, length: number];

export interface LineWriter {
  add(line: string | Uint8Array): Place;
  size(): number;
  /** Flushes the file to disk, and returns its size. */
  finish(): number;
  close(): void;
}

const CHUNK_BYTES = 1 << 20;
const NEWLINE = 10;
/** In UTF-8, of one UTF-16 code unit. */
const MAX_BYTES_PER_UNIT = 3;

export function createLineWriter(path: string): LineWriter {
  const file = openSync(path, 'w');
  const pending = Buffer.allocUnsafe(CHUNK_BYTES);
  let held = 0;
  let size = 0;
  const flush = (): void => {
    writeFileSync(file, pending.subarray(0, held));
    held = 0;
  };
  return {
    add(line) {
      const isText = typeof line === 'string';
      const mostBytes = isText ? line.length * MAX_BYTES_PER_UNIT : line.length;
      if (held + mostBytes >= CHUNK_BYTES) flush();
      let { length } = line;
      if (mostBytes >= CHUNK_BYTES) {
        writeFileSync(file, line);
        length = Buffer.byteLength(line);
      } else {
        if (isText) length = pending.write(line, held);
        else pending.set(line, held);
        held += length;
      }
      pending[held++] = NEWLINE;
      const place: Place = [size, length];
      size += length + 1;
      return place;
    },
    size: () => size,
    finish() {
      flush();
      fsyncSync(file);
      return size;
    },
    close: () => closeSync(file),
  };
}

export function readAt(file: number, [offset, length]: Place, bytes = Buffer.allocUnsafe(length)): Buffer {
  for (let done = 0; done < length; ) {
    const count = readSync(file, bytes, done, length - done, offset + done);
    if (count === 0) throw new Error('A file of the mirror ends too early.');
    done += count;
  }
  return bytes;
}

/**
 * Every line of an open file; its bytes last until the next is asked for. To follow a file that is being written, give
 * `waitForMore`: it is called at the file's end, and returns false once the file is whole.
 */
export function* readLines(file: number, waitForMore = () => false): Generator<{ bytes: Buffer; place: Place }> {
  let room = Buffer.allocUnsafe(CHUNK_BYTES);
  let mayGrow = true;
  for (let offset = 0; ; ) {
    const length = Math.min(room.length, fstatSync(file).size - offset);
    const chunk = readAt(file, [offset, length], room.subarray(0, length));
    const isAtEnd = length < room.length;
    let start = 0;
    while (start < length) {
      const newline = chunk.indexOf(NEWLINE, start);
      if (newline < 0 && (mayGrow || !isAtEnd)) break;
      const end = newline < 0 ? length : newline;
      yield { bytes: chunk.subarray(start, end), place: [offset + start, end - start] };
      start = end + 1;
    }
    offset += start;
    if (isAtEnd && !mayGrow) return;
    if (isAtEnd) mayGrow = waitForMore();
    // No whole line fitted, so read more at once.
    else if (start === 0) room = Buffer.allocUnsafe(room.length * 2);
  }
}
