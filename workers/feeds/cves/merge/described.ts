import type { Range, Statement } from '../../../../shared/contract/feeds/cves/schema.ts';
import { flatMap } from '../../../../shared/flat-map.ts';
import { findCurated } from '../../../../shared/names/products/curated.ts';
import { identifyProducts } from '../../../../shared/names/products/identify.ts';
import { isPlaceholder } from '../../../../shared/names/products/placeholder.ts';
import { pairKey, resolveProducts } from '../../../../shared/names/products/resolve.ts';
import { readSubject } from '../../../../shared/names/products/subject.ts';
import { PRODUCTS } from '../../../../shared/names/products/tables.ts';
import { isOneVersion, isUnbounded } from '../../../../shared/versions/claims.ts';
import { EVERY_VERSION, readableRange } from '../../../../shared/versions/span.ts';
import { withoutFix } from '../ranges/disputed-ends.ts';
import { type FindProduct, type Mention, readDescription, saysAllVersions } from '../ranges/read-description.ts';
import { boundedRanges, isAnalysed, isBoundless, toStatement } from './described-statement.ts';
import { type Group, letters } from './groups.ts';

/** A record with more products than this lists models or builds, which its description does not name. */
const MAX_PRODUCTS = 30;
const ANY_BOUND = /\b(?:before|prior|through|earlier|previous|below|older|up to|(?:fixed|patched) in)\b|\d to \d/;
const BOUND_IN_WORDS = /\b(?:before|prior to|through) v?\d|\d and earlier/i;
/** Words that KEV and CPE names have at their end, and descriptions leave out. */
const GENERIC_ENDING = /(?: (?:suite|software|firmware|devices?|routers?|framework|library|plugin|platform))+$/i;
/** Resolving a name is costly, and most words before a number are not the end of any known product's name. */
const NAME_WORDS = new Set(
  flatMap(PRODUCTS, ({ product, aliases, withoutVendor, otherNames }) =>
    flatMap([product, ...aliases, ...withoutVendor, ...otherNames.map((other) => other.product)], wordsOf),
  ),
);

/** Adds what the description says and the sources' lists lack, as statements with the source `description`. */
export function withDescribed(groups: Group[], description: string | null): Group[] {
  if (!description || groups.length > MAX_PRODUCTS) return groups;
  const fields = proseInVersions(groups);
  if (fields.length === 0 && !mayAddVersions(groups, description)) return groups;
  const find = productFinder(groups);
  const described = readDescription(description, find);
  const mentions = [...described, ...flatMap(fields, (field) => readField(field, find, described))];
  if (saysAllVersions(description)) mentions.push(...confirmedUnbounded(groups, mentions, description));
  if (mentions.length === 0) mentions.push(...ofUnlistedProduct(groups, description));
  const added = new Map<Group, Statement>();
  for (const group of new Set(mentions.map(({ product }) => product))) {
    const own = mentions.filter(({ product }) => product === group);
    const statement = toStatement(group, own);
    if (statement) added.set(group, statement);
  }
  return [...new Set([...groups, ...added.keys()])].map((group) => {
    const statement = added.get(group);
    if (!statement) return group;
    return { ...group, statements: [...group.statements.map((one) => withoutFix(one, statement)), statement] };
  });
}

/** Where no source names a product exactly, the description's own name for it is all that a caller can match on. */
function ofUnlistedProduct(groups: Group[], description: string): Mention<Group>[] {
  const isVague = ({ names, statements }: Group): boolean =>
    isPlaceholder(names[0].product) || statements.every(({ source }) => source === 'kev');
  const subject = groups.every(isVague) ? readSubject(description) : null;
  if (!subject) return [];
  const { name, platform, text } = subject;
  const vendor = groups
    .map(({ names }) => names[0].vendor)
    .find((one) => one && letters(name).startsWith(letters(one)));
  const [named, another] = identifyProducts({
    vendor: vendor ?? null,
    product: platform ? `${name} for ${platform}` : name,
  });
  if (!named || another || isPlaceholder(named.product)) return [];
  const product = groups.find(({ key }) => key === named.key) ?? {
    key: named.key,
    names: [{ vendor: named.vendor, product: named.product }],
    statements: [],
  };
  return readDescription(text, (written) => (written === name ? { product, listed: true } : undefined));
}

/** Older records put a sentence in the version field: "Foo (7.x before 7.0 U2b) and Bar (4.x before 4.2.1)". */
function proseInVersions(groups: Group[]): Range[] {
  const unread = flatMap(groups.filter(isBoundless), ({ statements }) =>
    flatMap(statements, ({ ranges }) => ranges),
  ).filter(({ readable, status, raw }) => !readable && status === 'affected' && BOUND_IN_WORDS.test(raw));
  return [...new Map(unread.map((range) => [range.raw, range])).values()];
}

/** The field stays beside what is read from it, so that its unread part keeps other versions from being cleared. */
function readField(field: Range, find: FindProduct<Group>, described: Mention<Group>[]): Mention<Group>[] {
  return readDescription(field.raw, find)
    .filter(({ product }) => product.statements.length > 0 && !described.some((one) => one.product === product))
    .map(({ product, ranges }) => ({
      product,
      ranges: [...ranges.filter(({ readable }) => readable), field],
      complete: false,
    }));
}

/** Reading a description is costly, and most only repeat the lists. */
function mayAddVersions(groups: Group[], description: string): boolean {
  if (!/\d|\b(?:all|every) (?:\w+ )?(?:version|release)/i.test(description)) return false;
  if (groups.length === 0 || groups.some(isBoundless)) return true;
  if (groups.every(isAnalysed)) return false;
  const ranges = flatMap(groups, boundedRanges);
  if (!ANY_BOUND.test(description)) return false;
  if (ranges.some(isOneVersion)) return true;
  if (ranges.some(({ to, to_inclusive }) => !to_inclusive && description.includes(`through ${to} `))) return true;
  const written = ranges.map(({ raw }) => raw).join(' ');
  return (description.match(/\d+(?:\.\d+)+/g) ?? []).some((version) => !written.includes(version));
}

/** A source's bare `*` or default is no evidence by itself, but the description's "all versions" confirms it. */
function confirmedUnbounded(groups: Group[], mentions: Mention<Group>[], description: string): Mention<Group>[] {
  const text = letters(description);
  const ranges = [readableRange(EVERY_VERSION, 'affected', 'all versions')];
  return groups
    .filter((group) => isBoundless(group) && !mentions.some(({ product }) => product === group))
    .filter(({ statements }) =>
      statements.some((one) => one.default_status === 'affected' || one.ranges.some(isUnbounded)),
    )
    .filter((group) => spellingsOf(group).some((spelling) => text.includes(spelling)))
    .map((product) => ({ product, ranges, complete: true }));
}

function productFinder(groups: Group[]): FindProduct<Group> {
  const bySpelling = new Map(flatMap(groups, (group) => spellingsOf(group).map((spelling) => [spelling, group])));
  // Beside a product with versions, another one in the description is mostly its dependency or platform.
  const mayAddProducts = groups.every(isBoundless);
  const vendors = mayAddProducts ? new Set(['', ...groups.map(({ names }) => names[0].vendor ?? '')]) : [];
  const byKey = new Map(groups.map((group) => [group.key, group]));
  const spellings = [...bySpelling.keys()].join(' ');
  return (name) => {
    const spelled = bySpelling.get(letters(name));
    if (spelled) return { product: spelled, listed: true };
    const lastWord = wordsOf(name).at(-1) ?? '';
    if (!NAME_WORDS.has(lastWord) && !spellings.includes(lastWord)) return undefined;
    for (const vendor of vendors) {
      const [resolved, another] = resolveProducts(vendor, name);
      if (!resolved || another || isPlaceholder(resolved.product)) continue;
      const key = pairKey(resolved);
      if (!byKey.has(key) && findCurated(resolved.vendorKey, resolved.productKey)) {
        byKey.set(key, { key, names: [{ vendor: resolved.vendor, product: resolved.product }], statements: [] });
      }
      const group = byKey.get(key);
      if (group) return { product: group, listed: group.statements.length > 0 };
    }
    return undefined;
  };
}

function spellingsOf({ names, statements }: Group): string[] {
  const single = statements.filter((statement) => identifyProducts(statement).length === 1);
  return flatMap([...names, ...single], ({ vendor, product }) => {
    if (!product || isPlaceholder(product)) return [];
    const plain = product.replaceAll('_', ' ').replace(/ \(.*\)$/, '');
    const forms = [product, plain, plain.replace(GENERIC_ENDING, '')].map(letters);
    const maker = letters(vendor ?? '');
    // KEV's "Exim Internet Mailer" by Exim is plain Exim in a description.
    const isNamedAfterMaker =
      statements.every(({ source }) => source === 'kev') && forms[0]?.startsWith(maker) && !findCurated('', maker);
    return [...forms, ...forms.map((form) => maker + form), isNamedAfterMaker ? maker : ''].filter(Boolean);
  });
}

function wordsOf(name: string): string[] {
  return name.toLowerCase().match(/[a-z\d]+/g) ?? [];
}
