import { memoise } from '../../../../shared/memoise.ts';

export type Names = { vendor: string | null; product: string | null };

const DATE = /\( ?\d{4}[/-]\d\d?[/-]\d\d? ?\)|\bdated [\d/-]+/g;
const HEADING_OF_BRANCH = /^\D+(?=\d[\d.x]*\.x ?:)/i;
const WORD = /(?<![\w.(])(?<!\d[-+])([a-z][a-z\d]*?)(?:[-_ :]+|(?=v?\d+(?:\.\d|[/, ]|$))|$)/gi;
const UNDERSCORED_PHRASE = /\d[a-z]?_(?:and|or|for|with|on|to|through)_|^(?:before|prior_to|up_to)_/i;
const CONDITION =
  /(?<=\d[a-z]?)_(?:for|with|on|and(?!_(?:v?\d|(?:all|earlier|prior|below|before|lower|older|previous|later|above|after|higher|newer|up)(?![a-z]))))_[a-z](?!.*(?:_and_|_or_|[,|<>])).*/i;

/** Words that a product's name may contain, but that say something about versions. */
const MEANINGFUL = new Set(
  'all and or to up from before prior after through update build patch service pack cumulative sp beta'.split(' '),
);

/** Drops what surrounds the versions in a field: escapes, quotes, dates, and the vendor's and product's names. */
export function cleanVersionText(text: string, names?: Names): string {
  if (/^[\d.]*$/.test(text)) return text;
  const unjoined = UNDERSCORED_PHRASE.test(text) ? text.replaceAll('_', ' ') : text;
  const plain = unjoined.normalize('NFKC').replace(/[\\"'`]/g, '');
  const spaced = plain.replace(DATE, ' ').replace(/\s+/g, ' ').replace(HEADING_OF_BRANCH, '').trim();
  const stripped = names ? stripNames(spaced, names).trim() : spaced;
  // Keep the name in "Aironet 1800, 2800": without it, the model numbers would be read as versions.
  return /^\d{3,4}(?:,|$| and)[^.]*$/.test(stripped) ? spaced : stripped;
}

/** Drops a condition that is not part of the version: `2.5.0_and_Function_State_10`, `1.3_for_android`. */
export function withoutCondition(text: string): string {
  return text.includes('_') ? text.replace(CONDITION, '') : text;
}

/** Every version of an entry asks about the same name. */
const wordsOfName = memoise((name) => new Set(name.toLowerCase().split(/[^a-z\d]+/)), 1);

function stripNames(text: string, { vendor, product }: Names): string {
  const nameWords = wordsOfName(`${vendor ?? ''} ${product ?? ''}`);
  const isName = (word: string): boolean => word.length > 1 && nameWords.has(word) && !MEANINGFUL.has(word);
  const marked = stripLeadingName(text, product).replace(WORD, (written, word: string) =>
    isName(word.toLowerCase()) ? '\n' : written,
  );
  // A repeated name separates versions ("Android-12 Android-13"), but not an operator from its version.
  return marked.replace(/(?<=\d[a-z]? ?)\n+(?=.)/gi, ', ').replace(/ ?\n+/g, ' ');
}

/** The whole name may contain numbers of its own: "Archer C7 1.2" is version 1.2 of Archer C7. */
function stripLeadingName(text: string, product: string | null): string {
  if (!product || !text.toLowerCase().startsWith(product.toLowerCase())) return text;
  const rest = text.slice(product.length);
  return /^[ :_-]/.test(rest) ? rest.replace(/^[ :_-]+/, '') : text;
}
