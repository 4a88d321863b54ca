import { memoise } from '../../memoise.ts';
import { words } from '../fold.ts';
import { VENDORS } from './tables.ts';
import { identifyVendor } from './vendor.ts';

const MAY_BE_UNTIDY = /[\\&_]|[^\S ]|^ | $| {2}/;
const TRADEMARKS = /\((?:r|tm|c)\)/gi;
const FORMER_NAME = /\((?:formerly|aka|previously)\b[^()]*\)/gi;
const ARCHITECTURE = /\((?:x64|x86|arm64|(?:32|64)[- ]bit)\b[^()]*\)/gi;
const BRACKETED_WORD = /\(([a-z][a-z0-9]{1,7})\)/gi;
const TRAILING_PLUS = /(?<=[a-z0-9+])\+(?![a-z0-9])|\+(?=\+)/gi;
const TRAILING_NOISE = /(?: (?:firmware|software))+$/;
const RELEASE_NOISE = / version(?= \d)| includes \d.*| for (?:(?:x64|arm64|itanium) based|32 bit) systems/g;
const KIND = ' (?:series|wireless|storage|ip|routers?|devices?|appliances?|cameras?|access points?)';
const ENDS_IN_DEVICE_KIND = new RegExp(`${KIND}$`);
const DEVICE_KIND = new RegExp(String.raw`(?<=\d\S*(?: series)?)(?:${KIND})+$`);
const LONGEST_VENDOR_IN_WORDS = 5;

const OPTIONAL_WORDS = new Map(VENDORS.map(({ name, optionalWords }) => [identifyVendor(name).key, optionalWords]));

/** The display form of a source's spelling: no CPE escapes, underscores or repeated spaces. */
export function tidy(spelling: string): string {
  if (!MAY_BE_UNTIDY.test(spelling)) return spelling;
  return spelling
    .replace(/\\+(?=[^a-z0-9])/gi, '')
    .replace(/&amp;/g, '&')
    .replace(/[\s_]+/g, ' ')
    .trim();
}

/** The words that distinguish a product from the vendor's others, joined by spaces. */
export function productWords(spelling: string, vendorKey: string): string {
  return readPair(`${vendorKey}\n${spelling}`).text;
}

/** Cached, because resolving one name asks several times. */
const readPair = memoise((pair): { text: string; key: string } => {
  const gap = pair.indexOf('\n');
  const text = distinguishingWords(pair.slice(gap + 1), pair.slice(0, gap));
  return { text, key: text.replaceAll(' ', '') };
}, 500);

function distinguishingWords(spelling: string, vendorKey: string): string {
  const all = words(withoutBracketedNotes(spelling).replace(TRAILING_PLUS, ' plus '));
  const text = withoutVendor(all, vendorKey)
    .filter((word) => word !== 'and')
    .join(' ');
  const noise = OPTIONAL_WORDS.get(vendorKey);
  const named = (noise ? text.replace(noise, '') : text).replace(RELEASE_NOISE, '').replace(TRAILING_NOISE, '');
  // The lookbehind in DEVICE_KIND is slow, so a cheap test comes first.
  const plain = ENDS_IN_DEVICE_KIND.test(named) ? named.replace(DEVICE_KIND, '') : named;
  return plain.trim() || words(spelling).join(' ');
}

export function productKey(spelling: string, vendorKey: string): string {
  return readPair(`${vendorKey}\n${spelling}`).key;
}

/** How many of the first words spell this vendor. At least one word is left for the product. */
export function vendorPrefixLength(parts: string[], vendorKey: string): number {
  if (vendorKey === '') return 0;
  const longest = Math.min(parts.length - 1, LONGEST_VENDOR_IN_WORDS);
  let found = 0;
  for (let length = 1; length <= longest; length++) {
    const prefix = parts.slice(0, length);
    if (identifyVendor(prefix.join(' ')).key !== vendorKey) continue;
    // "Red Hat Software Collections" keeps its "Software"; "Palo Alto Networks PAN-OS" loses all three words.
    if (found === 0 || /^(?:networks|systems|foundation|project|inc|corporation|app)$/.test(prefix.at(-1) ?? '')) {
      found = length;
    }
  }
  return found;
}

function withoutVendor(parts: string[], vendorKey: string): string[] {
  const length = vendorPrefixLength(parts, vendorKey);
  return length === 0 ? parts : withoutVendor(parts.slice(length), vendorKey);
}

function withoutBracketedNotes(spelling: string): string {
  if (!spelling.includes('(')) return spelling;
  return spelling
    .replace(TRADEMARKS, ' ')
    .replace(FORMER_NAME, ' ')
    .replace(ARCHITECTURE, ' ')
    .replace(BRACKETED_WORD, (note, word: string, at: number, text: string) =>
      abbreviates(word.toLowerCase(), words(text.slice(0, at))) ? ' ' : note,
    );
}

/** True when the letters are the initials of the words just before, give or take one ("Endpoint Manager (EPM)"). */
function abbreviates(letters: string, before: string[]): boolean {
  const initials = before.filter((word) => !/^(?:and|for|of)$/.test(word)).map((word) => word.charAt(0));
  const shortened = [...letters].map((_, at) => letters.slice(0, at) + letters.slice(at + 1));
  return [letters, ...shortened.slice(1)].some((form) => form.length > 1 && initials.join('').endsWith(form));
}
