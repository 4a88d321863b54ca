import { findCurated } from './curated.ts';
import { words } from './fold.ts';
import { productKey, productWords, vendorPrefixLength } from './spelling.ts';
import { JOINED_NAMES } from './tables/joined.ts';
import { identifyVendor } from './vendor.ts';

const JOINT = /\s*(?:[,;]\s*(?:(?:and|&)\s)?|\s(?:and|&|\/)\s)\s*(?![^()]*\))/i;
const TITLE_DASH = /\s[-–—|]\s|:\s/;
const MODEL_NUMBER = /^(?=.*[a-z])(?=.*\d)\S+(?: \S+){0,2}$/;
const LIST_CLOSER = /^(?:etc|others?|more)\.?$/i;

const IRREGULAR = new Map(
  Object.entries(JOINED_NAMES).flatMap(([vendor, rows]) => {
    const { key } = identifyVendor(vendor);
    return Object.entries(rows).map(([name, parts]) => [`${key}/${productKey(name, key)}`, parts] as const);
  }),
);

/** The products that a name lists, or the name alone. A name is split only on evidence that its parts are products. */
export function splitJoined(name: string, vendorKey: string): string[] {
  const wholeKey = productKey(name, vendorKey);
  const irregular = IRREGULAR.get(`${vendorKey}/${wholeKey}`);
  if (irregular) return irregular;
  if (findCurated(vendorKey, wholeKey) || TITLE_DASH.test(name)) return [name];
  const parts = name.split(JOINT).filter((part) => words(part).length > 0 && !LIST_CLOSER.test(part));
  if (parts.length < 2 || !areProducts(parts, vendorKey)) return [name];
  return parts.flatMap((part) => splitJoined(part, vendorKey));
}

function areProducts(parts: string[], vendorKey: string): boolean {
  const known = parts.map((part) => findCurated(vendorKey, productKey(part, vendorKey)) !== undefined);
  const models = parts.map((part) => MODEL_NUMBER.test(productWords(part, vendorKey)));
  const firstWords = parts.map((part) => words(part)[0]);
  const mostly = (flags: boolean[]): boolean => parts.length > 2 && flags.filter(Boolean).length > parts.length / 2;
  return (
    known.every(Boolean) ||
    mostly(known) ||
    models.every(Boolean) ||
    mostly(models) ||
    parts.every((part) => vendorPrefixLength(words(part), vendorKey) > 0) ||
    firstWords.every((word) => word === firstWords[0]) ||
    mostly(firstWords.map((word) => word === firstWords[0]))
  );
}
