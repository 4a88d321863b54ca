import { htmlToText } from '../../../shared/html.ts';
import { isObject } from '../../../shared/is-object.ts';
import { readDomain } from '../../../shared/names/organisations/domain.ts';
import { readIsoTime } from '../../../shared/time.ts';
import { type BreachFact, breachFact, toSummary } from '../../feeds/breaches/fact.ts';
import { address } from '../../ingest/fetch/setting.ts';
import { wholeFile } from '../../ingest/fetch/whole-file.ts';
import { badFile, wrongFile } from '../../ingest/files/bad-file.ts';
import { type Fields, fieldsOf } from '../../ingest/files/fields.ts';
import { readJson } from '../../ingest/files/json.ts';
import { oneLine, showValue } from '../../ingest/files/values.ts';
import type { InputFile, Parsed, Source } from '../../ingest/source.ts';

const DATES = ['AddedDate', 'BreachDate', 'ModifiedDate'];
const HEARSAY_FLAGS = ['IsFabricated', 'IsSpamList', 'IsMalware', 'IsStealerLog'];

export const hibp: Source<BreachFact> = {
  name: 'hibp',
  version: 2,
  accepts: (path) => /\.json$/i.test(path),
  parse,
  fetcher: wholeFile(address('THREATSEAL_HIBP_URL', 'https://haveibeenpwned.com/api/v3/breaches'), 360),
};

async function* parse(file: InputFile): AsyncIterable<Parsed<BreachFact>> {
  const answer = await readJson(file);
  // `/breach/NAME` and `/latestbreach` answer with a lone entry.
  const entries: unknown[] = Array.isArray(answer) ? answer : [answer];
  if (entries.length === 0) throw badFile(file, 'is an empty list: it holds no breach');
  if (!entries.some(isEntry)) throw wrongFile(file, "Have I Been Pwned's list of breaches", entries.slice(0, 3));
  for (const [index, entry] of entries.entries()) yield readEntry(fieldsOf(entry), index + 1);
}

function isEntry(entry: unknown): boolean {
  return isObject(entry) && 'Name' in entry && ('BreachDate' in entry || 'AddedDate' in entry);
}

function readEntry(entry: Fields, position: number): Parsed<BreachFact> {
  const name = oneLine(entry.Name);
  if (!name || !/^[^\s/]{1,200}$/.test(name)) {
    return {
      rejected: { where: `entry ${position}`, reason: `Name is not a breach's name: ${showValue(entry.Name)}` },
    };
  }
  const reason = findFault(entry);
  if (reason) return { rejected: { where: name, reason } };
  const data: BreachFact = {
    source: 'hibp',
    organization: oneLine(entry.Title) || name,
    summary: typeof entry.Description === 'string' ? toSummary(htmlToText(entry.Description)) : null,
    domain: readDomain(oneLine(entry.Domain)),
    disclosed_at: readIsoTime(entry.AddedDate),
    occurred_at: readIsoTime(entry.BreachDate),
    records_affected: (entry.PwnCount as number | undefined) ?? null,
    data_classes: [...new Set(((entry.DataClasses ?? []) as unknown[]).map(oneLine).filter(Boolean))],
    verified: entry.IsVerified === true,
    spam_list: entry.IsSpamList === true,
    fabricated: entry.IsFabricated === true,
    url: `https://haveibeenpwned.com/Breach/${encodeURIComponent(name)}`,
    isHearsay: entry.IsVerified !== true || HEARSAY_FLAGS.some((flag) => entry[flag]),
  };
  return breachFact(name, 'listing', data, readIsoTime(entry.ModifiedDate) ?? data.disclosed_at);
}

function findFault(entry: Fields): string | undefined {
  const faulty = (fields: string[], expected: string, isGood: (value: unknown) => unknown): string | undefined => {
    const field = fields.find((name) => (entry[name] ?? null) !== null && !isGood(entry[name]));
    return field && `${field} is not ${expected}: ${showValue(entry[field])}`;
  };
  return (
    faulty(DATES, 'an ISO 8601 date', (value) => value === '' || readIsoTime(value)) ??
    faulty(['PwnCount'], 'a count', (value) => Number.isSafeInteger(value) && Number(value) >= 0) ??
    faulty(['DataClasses'], 'a list', Array.isArray) ??
    faulty(['IsVerified', ...HEARSAY_FLAGS], 'true or false', (value) => typeof value === 'boolean')
  );
}
