import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { type Reading, refuse } from './reading.ts';

const SAVE_AS_CSV = 'Save the sheet as "CSV UTF-8" and check that file.';
const EXPORT_AGAIN = 'Export the list as CSV or JSON, or an SBOM as CycloneDX JSON or SPDX JSON.';

const OTHER_FORMATS: [start: RegExp, message: string][] = [
  [/^PK\p{Cc}{2}/u, `this is a workbook (.xlsx, .ods) or a ZIP archive. ${SAVE_AS_CSV} Unpack an archive first.`],
  [/^\xd0\xcf\p{Cc}\xe0/u, `this is an Excel workbook (.xls) or another Office file. ${SAVE_AS_CSV}`],
  [/^\p{Cc}\x8b/u, 'this is a gzip file. Unpack it first.'],
  [/^%PDF-/, `this is a PDF. ${EXPORT_AGAIN}`],
  [/^\{\\rtf/, 'this is rich text (RTF). Save it as plain text.'],
  [/^\s*<[?!a-z]/i, `this is XML or HTML. ${EXPORT_AGAIN}`],
  [/^SPDXVersion:/m, 'this is SPDX in tag-value form. Export it as SPDX JSON.'],
];

const BYTE_ORDER_MARKS: [hex: string, encoding: string][] = [
  ['fffe0000', 'utf-32le'],
  ['0000feff', 'utf-32be'],
  ['fffe', 'utf-16le'],
  ['feff', 'utf-16be'],
];

/** Turkish headings, as Windows-1252 shows them. Windows-1254 differs from it in six letters. */
const TURKISH = /ürün|sürüm|üretici|yazýlým|yayýncý/i;

/** The file's text, with `\n` for every kind of line end. */
export function decode(bytes: Uint8Array, reading: Reading): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  refuseOtherFormats(buffer.toString('latin1', 0, 8));
  const wide = wideEncoding(buffer);
  const text = (wide ? iconv.decode(buffer, wide) : decodeNarrow(buffer, reading))
    // Files that were joined have a mark each; DOS tools end a file with Ctrl-Z.
    .replace(/^(?:\ufeff|ï»¿)+/gm, '')
    .replace(/\r*\n|\r/g, '\n')
    .replace(/(?<!\p{Cc})\p{Cc}+$/u, '\n');
  refuseOtherFormats(text.slice(0, 1000));
  if (text.includes('\0')) refuseZeroByte(text);
  if (text.trim() === '') refuse('the file is empty.');
  return text;
}

function refuseOtherFormats(start: string): void {
  for (const [pattern, message] of OTHER_FORMATS) if (pattern.test(start)) refuse(message);
}

function refuseZeroByte(text: string): never {
  const line = text.slice(0, text.indexOf('\0')).split('\n').length;
  return refuse(`line ${line} has a zero byte: this is not text, or part of it is UTF-16. ${EXPORT_AGAIN}`);
}

/** Without a mark, UTF-16 shows in the zero half of every Latin letter. */
function wideEncoding(buffer: Buffer): string | null {
  const start = buffer.toString('hex', 0, 4);
  const marked = BYTE_ORDER_MARKS.find(([mark]) => start.startsWith(mark));
  if (marked) return marked[1];
  const sample = buffer.subarray(0, 2000);
  const zeros = (half: number): number => sample.filter((byte, at) => byte === 0 && at % 2 === half).length;
  if (Math.abs(zeros(1) - zeros(0)) <= sample.length / 8) return null;
  return zeros(1) > zeros(0) ? 'utf-16le' : 'utf-16be';
}

/** Line by line, as a UTF-8 file may have had lines added in a Windows code page. */
function decodeNarrow(buffer: Buffer, reading: Reading): string {
  if (isUtf8(buffer)) return buffer.toString();
  const raw = buffer.toString('latin1');
  const codePage = TURKISH.test(raw.slice(0, 2000)) ? 'Windows-1254' : 'Windows-1252';
  reading.warnings.push(`it is not UTF-8, and was read as ${codePage}. If names look wrong, save it as UTF-8.`);
  return raw.replace(/[^\r\n]+/g, (line) => {
    const bytes = Buffer.from(line, 'latin1');
    return isUtf8(bytes) ? bytes.toString() : iconv.decode(bytes, codePage);
  });
}
