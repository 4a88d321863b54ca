import { flatMap } from '../../../../shared/flat-map.ts';
import { sortedUnique } from '../../../../shared/text.ts';
import { type Fields, textOf } from '../../files/fields.ts';

/** Older records name the CWE only in their text. NVD's `NVD-CWE-noinfo` is no CWE. */
export function readCwes(descriptions: Fields[]): string[] {
  const texts = descriptions.map(({ cweId, description, value }) => textOf(cweId ?? description ?? value) ?? '');
  const numbers = flatMap(texts, (text) => [...text.matchAll(/\bCWE[- ]?0*([1-9]\d{0,4})\b/gi)]);
  return sortedUnique(numbers.map(([, number]) => `CWE-${number}`));
}
