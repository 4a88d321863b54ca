/** One line of text, without the invisible characters and odd spaces that copying brings along. */
export function tidy(text: string): string {
  return text
    .replace(/\p{Cf}/gu, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/[\u2010\u2011\u2212]/g, '-')
    .trim()
    .normalize('NFC');
}
