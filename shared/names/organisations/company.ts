import { z } from 'zod';
import legalForms from '../data/legal-forms.json' with { type: 'json' };
import { letters, words } from '../fold.ts';

const LEGAL_FORMS = Object.values(z.record(z.string(), z.array(z.string())).parse(legalForms)).flat();
/** Dots and spaces inside a legal form are ignored. */
const FORMS = new Set(LEGAL_FORMS.map(letters));
const LONGEST_FORM_IN_WORDS = 8;
const CONJUNCTIONS = new Set(['and', 'und', 've']);
/** "Harbour Spa" is a spa, where "Harbour S.p.A." and "Harbour SpA" are companies named Harbour. */
const ENDS_IN_THE_WORD_SPA = /\b(?:Spa|spa|SPA)\b/;

/** An organisation's whole name, without case, accents, separators and legal forms. Empty if it has no letter or digit. */
export function companyKey(name: string): string {
  const parts = words(name).filter((word, at) => at === 0 || !CONJUNCTIONS.has(word));
  const keepsSpa = ENDS_IN_THE_WORD_SPA.test(name);
  for (let start = formStart(parts); start > 0; start = formStart(parts)) {
    if (keepsSpa && parts[start] === 'spa') break;
    parts.length = start;
  }
  return parts.join('');
}

/** Where the longest trailing legal form starts, or 0. A name is never cut down to nothing, or to "The". */
function formStart(parts: string[]): number {
  const earliest = Math.max(parts[0] === 'the' ? 2 : 1, parts.length - LONGEST_FORM_IN_WORDS);
  for (let start = earliest; start < parts.length; start++) {
    if (FORMS.has(parts.slice(start).join(''))) return start;
  }
  return 0;
}
