import { refuse } from '../../../shared/errors.ts';
import { isObject } from '../../../shared/is-object.ts';
import { asIdentifier } from '../add-row.ts';
import { type JsonObject, listOf, textOf } from '../parse-json.ts';
import type { Reading } from '../reading.ts';
import { fieldsOf, isHeader } from '../tables/columns.ts';
import { detailColumn, meaningOf } from '../tables/headings.ts';
import { readRows } from '../tables/read-rows.ts';
import { tidy } from '../tidy.ts';
import { type List, placeOf, readItems } from './json-items.ts';

const MAX_DEPTH = 8;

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

function findLists(value: unknown, path: string, depth: number, host?: string): List[] {
  if (depth > MAX_DEPTH) return [];
  if (isObject(value) && Object.values(value).every((child) => typeof child !== 'object')) return [];
  if (isObject(value))
    return Object.entries(value).flatMap(([key, child]) =>
      // A row's own list of CPEs is part of that row.
      depth > 0 && meaningOf(key)?.field === 'cpe' && fieldsOf(Object.keys(value)).has('product')
        ? []
        : findLists(child, path ? `${path}.${key}` : key, depth + 1, hostOf(value, path) ?? host),
    );
  if (!Array.isArray(value)) return [];
  if (isGrid(value)) return [{ path, items: value, host }];
  const inner = value.flatMap((item, at) => findLists(item, `${path}[${at}]`, depth + 1, host));
  // Hosts have a name and hold a list of software; they are software themselves only if they have a version too.
  const isOwn = isSoftwareList(value.map((item) => (inner.length > 0 && isObject(item) ? withoutLists(item) : item)));
  return isOwn ? [{ path, items: value, host }, ...inner] : inner;
}

/** An item of a list that has a name and no version, and holds software, is a machine. */
function hostOf(holder: JsonObject, path: string): string | undefined {
  const keys = Object.keys(holder);
  const isMachine = path.endsWith(']') && !fieldsOf(keys).has('version');
  return textOf(holder[keys[detailColumn('host', keys)] ?? (isMachine ? 'name' : '')]) || undefined;
}

function withoutLists(item: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(item).filter(([, value]) => !Array.isArray(value)));
}

function isGrid(items: unknown[]): boolean {
  return Array.isArray(items[0]) && isHeader(items[0].map(textOf));
}

function isSoftwareList(items: unknown[]): boolean {
  const keys = [...new Set(items.filter(isObject).flatMap(Object.keys))];
  const fields = fieldsOf(keys);
  if (isHeader(keys) || (fields.has('vendor') && fields.has('product'))) return true;
  return items.some((item) => asIdentifier(tidy(textOf(item))));
}

function readGrid({ path, items }: List, reading: Reading): void {
  const rows = items.map((item, at) => ({ cells: listOf(item).map(textOf), where: placeOf(path, at) }));
  readRows(rows, reading);
}
