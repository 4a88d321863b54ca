import { isUtf8 } from 'node:buffer';
import { refuse } from '../../shared/errors.ts';
import { decodeText } from '../decode-text.ts';
import type { Reading } from './reading.ts';

const SAVE_AS_CSV = 'Save the sheet as "CSV UTF-8" and check that file.';
const EXPORT_AGAIN = 'Export the list as CSV or JSON, or an SBOM as CycloneDX JSON or SPDX JSON.';

const OTHER_FORMATS: [start: RegExp, message: string][] = [
  [/^\xd0\xcf\p{Cc}\xe0/u, `this is an Excel workbook (.xls) or another Office file. ${SAVE_AS_CSV}`],
  [/^\p{Cc}\x8b/u, 'this is a gzip file. Unpack it first.'],
  [/^%PDF-/, `this is a PDF. ${EXPORT_AGAIN}`],
  [/^\{\\rtf/, 'this is rich text (RTF). Save it as plain text.'],
  [/^SQLite f/, 'this is an SQLite database. For an RPM database, check the output of `rpm -qa`.'],
];

/** The file's text, with `\n` for every kind of line end. */
export function decode(bytes: Uint8Array, reading: Reading, stated?: string): string {
  refuseOtherFormats(String.fromCharCode(...bytes.subarray(0, 8)));
  const { text: raw, encoding } = decodeText(bytes, stated);
  if (!stated && !/^utf-(?:16|32)/i.test(encoding)) refuseMixedEncodings(bytes);
  const advice = 'If names look wrong, save it as UTF-8, or give --encoding.';
  if (!stated && /^windows/i.test(encoding))
    reading.warnings.push(`it is not UTF-8, and was read as ${encoding}. ${advice}`);
  else if (raw.includes('\ufffd')) reading.warnings.push(`some of its characters could not be read. ${advice}`);
  const text = raw
    // Concatenated files have a byte-order mark each; DOS tools end a file with Ctrl-Z.
    .replace(/^(?:\ufeff|ï»¿)+/gm, '')
    .replace(/\r*\n|\r/g, '\n')
    // The fence of a block that was copied from Markdown.
    .replace(/^```\w*$/gm, '')
    .replace(/(?<!\p{Cc})\p{Cc}+$/u, '\n');
  refuseOtherFormats(text.slice(0, 1000));
  if (text.includes('\0')) refuseZeroByte(text);
  if (text.trim() === '') refuse('the file is empty.');
  return text;
}

function refuseOtherFormats(start: string): void {
  for (const [pattern, message] of OTHER_FORMATS) if (pattern.test(start)) refuse(message);
}

/** No one encoding gives the right names for a UTF-8 file to which lines were added in a Windows code page. */
function refuseMixedEncodings(bytes: Uint8Array): void {
  if (isUtf8(bytes)) return;
  const lines = Buffer.from(bytes)
    .toString('latin1')
    .split(/\r\n?|\n/);
  const [utf8, other] = [true, false].map(
    (wanted) =>
      1 + lines.findIndex((line) => /[\x80-\xff]/.test(line) && isUtf8(Buffer.from(line, 'latin1')) === wanted),
  );
  if (utf8)
    refuse(
      `it mixes two encodings: line ${utf8} is UTF-8, and line ${other} is not (it may be Windows-1252). ` +
        'Save it in one encoding, or choose one with --encoding.',
    );
}

function refuseZeroByte(text: string): never {
  const line = text.slice(0, text.indexOf('\0')).split('\n').length;
  return refuse(`line ${line} has a zero byte: this is not text, or part of it is UTF-16. ${EXPORT_AGAIN}`);
}
