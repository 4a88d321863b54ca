const NOT_ASCII = /[\u0080-\uffff]/;
const TRADEMARK_SIGNS = /[®™©℠]/g;
const ACCENTS_AND_INVISIBLES = /[\u0300-\u036f]|[\u00ad\u200b\u2060\ufeff]/g;
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:\+\+|(?<=\b[a-z])#)?/gu;

/** Letters that Unicode does not decompose into a base and an accent. */
const PLAIN_LETTERS: Record<string, string> = { ı: 'i', ß: 'ss', ø: 'o', ł: 'l', đ: 'd', æ: 'ae', œ: 'oe', ς: 'σ' };
const SPECIAL_LETTERS = new RegExp(`[${Object.keys(PLAIN_LETTERS).join('')}]`, 'g');

/** Lower case without accents, the same in every locale. */
export function fold(text: string): string {
  if (!NOT_ASCII.test(text)) return text.toLowerCase();
  return text
    .replace(TRADEMARK_SIGNS, ' ')
    .normalize('NFKD')
    .toLowerCase()
    .replace(ACCENTS_AND_INVISIBLES, '')
    .replace(SPECIAL_LETTERS, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize('NFC');
}

/** The folded words of a text. `c++` and `c#` keep their signs. */
export function words(text: string): string[] {
  return fold(text).match(WORD) ?? [];
}

/** The folded words of a text, run together. */
export function letters(text: string): string {
  return words(text).join('');
}
