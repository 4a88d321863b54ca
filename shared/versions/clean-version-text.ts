export type Names = { vendor: string | null; product: string | null };

const DATE_IN_BRACKETS = /\( ?\d{4}[/-]\d\d?[/-]\d\d? ?\)/g;
const WORD = /(?<![\w.(])(?<!\d[-+])([a-z][a-z\d]*?)(?:[-_ :]+|(?=v?\d+(?:\.\d|[/, ]|$))|$)/gi;

/** Drops what surrounds the versions in a field: escapes, quotes, dates, and the vendor's and product's names. */
export function cleanVersionText(text: string, names?: Names): string {
  if (/^[\d.]*$/.test(text)) return text;
  const plain = text
    .normalize('NFKC')
    .replace(/[\\"'`]/g, '')
    .replace(DATE_IN_BRACKETS, ' ');
  const spaced = plain.replace(/\s+/g, ' ').trim();
  return names ? stripNames(spaced, names).trim() : spaced;
}

function stripNames(text: string, { vendor, product }: Names): string {
  const nameWords = new Set(`${vendor ?? ''} ${product ?? ''}`.toLowerCase().split(/[^a-z\d]+/));
  const isName = (word: string): boolean => word.length > 1 && nameWords.has(word) && !MEANINGFUL.has(word);
  const stripped = stripLeadingName(text, product).replace(WORD, (written, word: string) =>
    isName(word.toLowerCase()) ? ', ' : written,
  );
  // A repeated name separates versions ("Android-12 Android-13"), but not an operator from its version.
  return stripped.replace(/(^|[a-z<=>]) ?(?:, )+/gi, '$1 ');
}

/** Words that a product's name may hold, but that say something about versions. */
const MEANINGFUL = new Set(
  'all and or to up from before prior after through update build patch service pack cumulative sp beta'.split(' '),
);

/** The whole name may hold numbers of its own: "Archer C7 1.2" is version 1.2 of Archer C7. */
function stripLeadingName(text: string, product: string | null): string {
  if (!product || !text.toLowerCase().startsWith(product.toLowerCase())) return text;
  const rest = text.slice(product.length);
  return /^[ :_-]/.test(rest) ? rest.replace(/^[ :_-]+/, '') : text;
}
