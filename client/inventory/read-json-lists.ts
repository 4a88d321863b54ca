import { addRow, asIdentifier, type Values } from './add-row.ts';
import { chooseColumns, fieldsOf, isHeader } from './columns.ts';
import { FIELDS, meaningOf } from './headings.ts';
import { isObject, type JsonObject, listOf, textOf } from './parse-json.ts';
import { readRows } from './read-rows.ts';
import { quote, type Reading, refuse } from './reading.ts';
import { inspectVersion } from './spreadsheet-damage.ts';
import { tidy } from './tidy.ts';

const DEEPEST = 8;

interface List {
  path: string;
  items: unknown[];
}

/** Reads every list of software in a document, however it is wrapped or grouped by host. */
export function readJsonLists(document: unknown, reading: Reading): void {
  const lists = findLists(document, '', 0);
  if (lists.length === 0 && isSoftwareList([document])) lists.push({ path: '', items: [document] });
  if (lists.length === 0)
    refuse('this JSON has no list of software. Give a list of objects with "product" and "version", or with "cpe".');
  for (const list of lists) {
    if (isGrid(list.items)) readGrid(list, reading);
    else readItems(list, reading);
  }
}

function findLists(value: unknown, path: string, depth: number): List[] {
  if (depth > DEEPEST) return [];
  if (isObject(value))
    return Object.entries(value).flatMap(([key, child]) =>
      // A row's own list of CPEs is part of that row.
      depth > 0 && meaningOf(key)?.field === 'cpe' && fieldsOf(Object.keys(value)).has('product')
        ? []
        : findLists(child, path ? `${path}.${key}` : key, depth + 1),
    );
  if (!Array.isArray(value)) return [];
  if (isGrid(value)) return [{ path, items: value }];
  const inner = value.flatMap((item, at) => findLists(item, `${path}[${at}]`, depth + 1));
  // Hosts have a name and hold a list of software; they are software themselves only if they have a version too.
  const isOwn = isSoftwareList(value.map((item) => (inner.length > 0 && isObject(item) ? withoutLists(item) : item)));
  return isOwn ? [{ path, items: value }, ...inner] : inner;
}

function withoutLists(item: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(item).filter(([, value]) => !Array.isArray(value)));
}

function isGrid(items: unknown[]): boolean {
  return Array.isArray(items[0]) && isHeader(items[0].map(textOf));
}

function isSoftwareList(items: unknown[]): boolean {
  const keys = keysOf(items);
  const fields = fieldsOf(keys);
  if (isHeader(keys) || (fields.has('vendor') && fields.has('product'))) return true;
  return items.some((item) => asIdentifier(tidy(textOf(item))));
}

const spelling = (key: string): string => key.toLowerCase().replace(/[\s_-]/g, '');

function keysOf(items: unknown[]): string[] {
  const keys = new Set(items.filter(isObject).flatMap(Object.keys));
  return [...new Map([...keys].map((key) => [spelling(key), key])).values()];
}

const placeOf = (path: string, at: number): string => (path ? `${path}[${at}]` : `item ${at + 1}`);

function readGrid({ path, items }: List, reading: Reading): void {
  const rows = items.map((item, at) => ({ cells: listOf(item).map(textOf), where: placeOf(path, at) }));
  readRows(rows, reading);
}

function readItems({ path, items }: List, reading: Reading): void {
  const keys = keysOf(items);
  const columns = keys.length > 0 ? chooseColumns(keys, path || 'the list', reading) : {};
  for (const [at, item] of items.entries()) {
    const where = placeOf(path, at);
    if (!isObject(item)) {
      const identifier = asIdentifier(tidy(textOf(item)));
      if (identifier) addRow(identifier, where, reading);
      else reading.problems.push(`${where}: ${quote(JSON.stringify(item))} is neither an object nor a CPE. Remove it.`);
      continue;
    }
    const byKey = new Map(Object.entries(item).map(([key, value]) => [spelling(key), value]));
    const values: Values = {};
    for (const field of FIELDS) {
      const key = keys[columns[field] ?? -1];
      if (key !== undefined) values[field] = singleText(byKey.get(spelling(key)), `${where}: "${key}"`, reading);
    }
    inspectVersion(tidy(values.version ?? ''), where, reading);
    if (Object.values(values).some(Boolean)) addRow(values, where, reading);
    else reading.warnings.push(`${where}: left out ${quote(JSON.stringify(item))}, which names no software.`);
  }
}

/** Takes `{"name": "x"}` and `["x"]` for `"x"`. */
function singleText(value: unknown, label: string, reading: Reading): string {
  const [first = '', ...more] = listOf(isObject(value) ? (value.name ?? value) : value);
  if (typeof first !== 'string' || more.length > 0)
    reading.problems.push(`${label} is ${quote(JSON.stringify(value))}. Give one value, as text.`);
  return textOf(first);
}
