import { refuse, ThreatsealError } from '../../shared/errors.ts';
import { isObject } from '../../shared/is-object.ts';
import { formatCount } from '../../shared/text.ts';
import type { InventoryRow } from '../check/types.ts';
import { decode } from './decode.ts';
import { readJsonLists } from './formats/json-lists.ts';
import { JSON_FORMATS, TEXT_FORMATS } from './formats/registry.ts';
import { readXml } from './formats/xml.ts';
import { looksLikeJson, objectOf, parseJson, textOf } from './parse-json.ts';
import { emptyReading, MAX_BYTES, type Reading, TOO_LARGE } from './reading.ts';
import { readTable } from './tables/read-table.ts';
import { tidy } from './tidy.ts';

const MAX_MESSAGES = 10;
const MAX_LINE_LENGTH = 100_000;
const START_LENGTH = 8000;
const COLOUR_CODE = /\p{Cc}(?<!\s)\[[\d;]*[mK]/gu;

export interface Inventory {
  /** In the order of the file. */
  rows: InventoryRow[];
  /** What was left out or assumed. */
  warnings: string[];
  /** The files that it refers to, as a requirements file does with `-r`. */
  includes: string[];
}

export interface ReadOptions {
  /** Detected if not given. */
  encoding?: string;
  /** The release that a package database belongs to, such as `debian-12`. */
  distro?: string;
}

/** Reads a file of text. Formats are told apart by content; `name` labels messages, and settles a doubt. */
export function readInventory(bytes: Uint8Array, name: string, { encoding, distro }: ReadOptions = {}): Inventory {
  const reading = { ...emptyReading(), distro };
  try {
    if (bytes.length > MAX_BYTES) refuse(TOO_LARGE);
    const text = decode(bytes, reading, encoding);
    if (looksLikeJson(text)) readDocument(parseJson(text), reading);
    else if (/^\s*<[?!a-z]/i.test(text)) readXml(text, reading);
    else readLines(text.replace(COLOUR_CODE, ''), name, reading);
  } catch (error) {
    noteRefusal(error, reading);
  }
  return finish(reading, name);
}

export async function readWorkbook(bytes: Buffer, name: string): Promise<Inventory> {
  const reading = emptyReading();
  const { readSheets } = await import('./tables/workbook.ts');
  await readSheets(bytes, reading).catch((error) => noteRefusal(error, reading));
  return finish(reading, name);
}

function readDocument(document: unknown, reading: Reading): void {
  const documents = [document].flat().map(unwrap);
  const formats = documents.map((one) => (isObject(one) ? JSON_FORMATS.find(({ is }) => is(one)) : undefined));
  if (formats.length === 0 || formats.includes(undefined)) readJsonLists(document, reading);
  else for (const [at, format] of formats.entries()) format?.read(objectOf(documents[at]), reading);
}

/** GitHub puts an SBOM under `sbom`, an in-toto statement under `predicate`, and a DSSE envelope in Base64. */
function unwrap(document: unknown): unknown {
  if (!isObject(document)) return document;
  if (textOf(document.payloadType).includes('in-toto'))
    return unwrap(parseJson(Buffer.from(textOf(document.payload), 'base64').toString()));
  const inner = document.sbom ?? document.predicate;
  return isObject(inner) ? unwrap(inner) : document;
}

function readLines(text: string, name: string, reading: Reading): void {
  for (const [at, line] of text.split('\n').entries()) {
    if (line.length > MAX_LINE_LENGTH)
      refuse(`line ${at + 1} is longer than the limit of ${formatCount(MAX_LINE_LENGTH)} characters.`);
    if (line.startsWith('<<<<<<< ')) refuse(`line ${at + 1} begins a merge conflict. Resolve it first.`);
  }
  const start = text.slice(0, START_LENGTH).replace(/(?<![ \t])[ \t]+$/gm, '');
  const format =
    TEXT_FORMATS.find(({ content }) => content.test(start)) ?? TEXT_FORMATS.find((one) => one.name?.test(name));
  (format?.read ?? readTable)(text, reading);
}

function noteRefusal(error: unknown, reading: Reading): void {
  if (!(error instanceof ThreatsealError)) throw error;
  reading.problems.push(error.message);
}

function finish({ rows, warnings, problems, includes, mayBeEmpty }: Reading, name: string): Inventory {
  const labelled = (messages: string[]): string[] => firstFew(messages).map((message) => tidy(`${name}: ${message}`));
  if (problems.length > 0) refuse(labelled(problems).join('\n'));
  if (rows.length + includes.length === 0) warnings.unshift('it lists no software.');
  if (rows.length === 0 && !mayBeEmpty) refuse(labelled(warnings).join('\n'));
  return { rows, warnings: labelled(warnings), includes };
}

function firstFew(messages: string[]): string[] {
  const rest = messages.length - MAX_MESSAGES;
  return rest > 1 ? [...messages.slice(0, MAX_MESSAGES), `and ${rest} more.`] : messages;
}
