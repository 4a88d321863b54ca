import { flatMap } from '../../../../shared/flat-map.ts';
import { htmlToText } from '../../../../shared/html.ts';
import { isPlaceholder } from '../../../../shared/names/products/placeholder.ts';
import { singleSpaced } from '../../../../shared/text.ts';
import { objectsOf, textOf } from '../../files/fields.ts';

/** HTML that formats the whole text, unlike a tag that a sentence quotes, such as an XSS payload. */
const MARKUP = /^<(p|div|span|h\d|ul|ol|table|html)\b[^>]*>[\s\S]*<\/\1>|<\/p>\s*<p>|<\/li>\s*<li>/i;
const ENTITY = /&(?:#\d+|#x[\da-f]+|[a-z]+);/gi;
/** Spaces, dashes and apostrophes, which no text quotes as part of a payload. */
const TYPOGRAPHIC_ENTITY = /&(?:nbsp|[nm]dash|[lr][sd]quo|#0?39|#8\d{3});/g;
const ABOUT_ESCAPING = /escap|encod|entit(?:y|ies)|saniti[sz]|filename|<[a-z]/i;
const BREAK_BETWEEN_SENTENCES = /(?<=[.!?*]) ?(?:<br ?\/?> ?)+/gi;

/** The English texts of a `{lang, value}` list, or all of them when none is English. */
export function readProse(list: unknown): string[] {
  const entries = objectsOf(list);
  const english = entries.filter(({ lang }) => typeof lang === 'string' && /^en/i.test(lang));
  return flatMap(english.length > 0 ? english : entries, ({ value }) => plainText(textOf(value)) ?? []);
}

/** A name or a title as one line. HTML entities in these are always mistakes, and are decoded. */
export function readLine(value: unknown): string | null {
  const text = textOf(value) ?? '';
  return singleSpaced(text.includes('&') ? text.replace(ENTITY, decodeEntity) : text).trim() || null;
}

export function readName(value: unknown): string | null {
  const name = readLine(value);
  return isPlaceholder(name) ? null : name;
}

function decodeEntity(entity: string): string {
  return htmlToText(entity) || ' ';
}

function plainText(text: string | null): string | null {
  if (text === null) return null;
  if (MARKUP.test(text)) return htmlToText(text) || null;
  const lines = text.replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ');
  const unbroken = lines.includes('<br') ? lines.replace(BREAK_BETWEEN_SENTENCES, '\n') : lines;
  const plain = unbroken.includes('<code>') ? unbroken.replace(/<code>([^<]+)<\/code>/g, '$1') : unbroken;
  if (!plain.includes('&')) return plain;
  return plain.replace(ABOUT_ESCAPING.test(plain) ? TYPOGRAPHIC_ENTITY : ENTITY, decodeEntity);
}
