import { distance } from 'fastest-levenshtein';
import { refuse } from '../../shared/errors.ts';
import { isObject } from '../../shared/is-object.ts';
import { letters } from '../../shared/names/fold.ts';
import { listOf, textOf } from '../inventory/parse-json.ts';
import { quote } from '../inventory/reading.ts';
import { DELIMITERS, splitLine, splitTable } from '../inventory/tables/split-table.ts';
import { tidy } from '../inventory/tidy.ts';
import { readExpiry } from './expiry.ts';
import { ANY_ID, type IgnoreRule } from './rule.ts';

const HEADINGS = {
  id: ['id', 'cve', 'cveid', 'vulnerability', 'vulnerabilityid', 'advisory', 'finding'],
  product: ['product', 'productname', 'package', 'packagename', 'purl', 'cpe', 'software', 'application', 'component'],
  version: ['version'],
  host: ['host', 'hostname', 'device', 'devicename', 'computer', 'computername', 'server', 'machine', 'asset'],
  reason: ['reason', 'justification'],
  expires: [
    'expires',
    'expiry',
    'expiration',
    'expirydate',
    'expirationdate',
    'expiresat',
    'expireson',
    'until',
    'validuntil',
  ],
};
type Field = keyof typeof HEADINGS;
const FIELDS = Object.keys(HEADINGS) as Field[];
/** Columns for people, which are passed over without a word. */
const REMARKS = /^(?:owner|ticket|notes?|comments?|approvedby|author|added|created|)$/;

export function readRuleTable(text: string, warnings: string[]): IgnoreRule[] {
  const lines = text.split('\n').map((line) => (/^\s*"?#(?![,;\t])/.test(line) ? '' : line));
  for (const [at, line] of lines.entries()) {
    const delimiter = DELIMITERS.find((one) => isHeader(splitLine(line, one)));
    if (delimiter === undefined) continue;
    const above = lines.slice(0, at).findIndex((one) => /\bCVE-\d/i.test(one));
    if (above >= 0) refuse(`line ${above + 1} is a rule above the header. Move the header to the top.`);
    const [header, ...rows] = splitTable(lines, at, delimiter);
    const headings = header?.cells.map(tidy) ?? [];
    const fields = headings.map((heading) => readHeading(heading, `line ${at + 1}`, warnings));
    return rows.flatMap(({ cells, where }) => {
      if (cells.every((cell) => /^[-:]*$/.test(tidy(cell))) || isHeader(cells)) return [];
      if (cells.some((cell, column) => tidy(cell) && column >= headings.length))
        refuse(`${where} has more cells than the header. Put a reason that holds "${delimiter}" in double quotes.`);
      return rulesOf(
        cells.map((cell, column) => [fields[column], cell]),
        where,
      );
    });
  }
  return refuse('no header row was found. Begin with "id,product,host,reason,expires"; only id and reason are needed.');
}

export function readRuleList(entries: unknown[], warnings: string[]): IgnoreRule[] {
  return entries.flatMap((entry, at) => {
    const where = `rule ${at + 1}`;
    if (!isObject(entry))
      return refuse(`${where} must have an id and a reason, as in "- { id: CVE-2024-3094, reason: … }".`);
    const cells = Object.entries(entry).map(([key, value]): [Field | undefined, string] => {
      const field = readHeading(key, where, warnings);
      const values = listOf(value);
      const mayBeList = field === 'id' || field === 'host';
      if (field && (values.some((one) => typeof one !== 'string') || (values.length > 1 && !mayBeList)))
        refuse(`${where}: ${quote(key)} must be text.`);
      return [field, values.map(textOf).join()];
    });
    return rulesOf(cells, where);
  });
}

function isHeader(cells: string[]): boolean {
  const fields = new Set(cells.map(fieldOf));
  return fields.has('id') && FIELDS.filter((field) => fields.has(field)).length > 1;
}

function fieldOf(heading: string): Field | undefined {
  const key = letters(heading.replace(/\(.*\)/, ''));
  return FIELDS.find((field) => HEADINGS[field].some((one) => key === one || key === `${one}s`));
}

/** A misspelt heading is refused, because a rule without its host or expiry would cover more than was meant. */
function readHeading(heading: string, where: string, warnings: string[]): Field | undefined {
  const field = fieldOf(heading);
  const key = letters(heading);
  if (field || REMARKS.test(key)) return field;
  const near = FIELDS.find((one) =>
    HEADINGS[one].some((name) => name.length > 3 && (distance(name, key) <= 2 || key.includes(name))),
  );
  if (near) refuse(`${where}: ${quote(heading)} is not a field of a rule. If it means "${near}", call it so.`);
  warnings.push(`${where}: left out ${quote(heading)}, which is not one of ${FIELDS.join(', ')}.`);
  return undefined;
}

function rulesOf(cells: [Field | undefined, string][], where: string): IgnoreRule[] {
  const read = (field: Field): string => {
    // A leading apostrophe is a spreadsheet's mark for text.
    const values = cells.flatMap(([one, cell]) => (one === field && tidy(cell).replace(/^'/, '')) || []);
    if (new Set(values).size > 1)
      refuse(`${where} gives the ${field} twice: ${values.map(quote).join(' and ')}. Keep one.`);
    return values[0] ?? '';
  };
  const narrowing = (field: Field): string | null => (/^\*?$/.test(read(field)) ? null : read(field));
  const ids = read('id')
    .toUpperCase()
    .replace(/[–—]/g, '-')
    .split(/[\s,;]+/)
    .filter(Boolean);
  const reason = read('reason');
  const target = { product: narrowing('product'), version: narrowing('version') };
  const hosts =
    narrowing('host')
      ?.split(/ ?[,;] ?/)
      .filter(Boolean) ?? [];
  if (ids.length === 0) refuse(`${where} has no id. Give a CVE's or an advisory's, or * for all of a product or host.`);
  if (!ids.every((id) => id === ANY_ID || /^[A-Z][A-Z\d]*-[\w:.-]+$/.test(id)))
    refuse(`${where}: ${quote(read('id'))} is not an id such as CVE-2024-3094 or GHSA-jfh8-c2jp-5v3q.`);
  if (ids.includes(ANY_ID) && !target.product && hosts.length === 0)
    refuse(`${where} would ignore everything. With the id *, give a product or a host.`);
  if (!/[\p{L}\p{N}]/u.test(reason)) refuse(`${where} has no reason. Say why the finding is accepted.`);
  const expires = readExpiry(read('expires'), where);
  return ids.map((id) => ({ kind: 'rule', id, target, hosts, reason, expires, where }));
}
