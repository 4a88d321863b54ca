import { createHash } from 'node:crypto';
import { fold, letters, words } from '../../../shared/names/fold.ts';
import { companyKey } from '../../../shared/names/organisations/company.ts';
import { ownLabel, registrableDomain } from '../../../shared/names/organisations/domain.ts';
import { distinctKey, isMasked } from '../../../shared/names/organisations/victim-name.ts';
import { weakLink } from '../../catalogue/fact.ts';
import type { LeakPost } from './leak-post.ts';

const ID_LENGTH = 20;
const LETTERS_THAT_TELL_MASKS_APART = 6;
/** Words of a name that its domain often leaves out, and that do not tell a branch or a department from its parent. */
const OPTIONAL_WORDS = new Set(
  'the of and for de la group groupe grupo gruppo holding holdings international services solutions'.split(' '),
);

export function incidentId(post: LeakPost): string {
  return createHash('sha256')
    .update(`${post.gang}\n${victimKey(post)}`)
    .digest('hex')
    .slice(0, ID_LENGTH);
}

/**
 * The links that join "acme.com" to "Acme Corp". A domain counts only if it spells the whole name, because trackers give one
 * domain to a parent and its branches, to a county's several offices, and by mistake to strangers.
 * With no domain beside it, "Acme" has a weak link to a title such as "acme.co.jp", which "acme.com" may rival.
 */
export function incidentLinks({ gang, victim, domain, titleDomain, titleCountry }: LeakPost): string[] {
  if (isMasked(victim)) return [];
  const byName = (key: string | null): string[] => (key ? [weakLink(`${gang} ${key}`)] : []);
  const host = titleDomain ?? domain;
  if (!host) return titleCountry ? [] : byName(distinctKey(victim));
  if (victim === host) return [`${gang} ${host}`, ...byName(host === registrableDomain(host) ? ownLabel(host) : null)];
  return spellsName(host, victim) ? [`${gang} ${host}`] : [];
}

/** Whether the host is the name's words in order, each whole or cut short, as `nwdairy.com` is "North West Dairy". */
export function spellsName(host: string, name: string): boolean {
  const label = ownLabel(host);
  const key = companyKey(name);
  if ([label, host.replace(/[.-]/g, '')].includes(key)) return true;
  let offsets = new Set([0]);
  let spelt = '';
  for (const word of words(name)) {
    const isOptional = OPTIONAL_WORDS.has(word) || spelt === key;
    if (spelt !== key && key.startsWith(spelt + word)) spelt += word;
    offsets = new Set([...offsets].flatMap((at) => [...(isOptional ? [at] : []), ...offsetsAfter(word, label, at)]));
  }
  return offsets.has(label.length);
}

function offsetsAfter(word: string, label: string, start: number): number[] {
  const offsets: number[] = [];
  for (let at = 0; at < word.length && word[at] === label[start + at]; at++) offsets.push(start + at + 1);
  return offsets;
}

/** The title's country is part of the key, so that two countries' "Ministry of Finance" stay two victims. */
function victimKey({ victim, titleDomain, titleCountry, discoveredAt }: LeakPost): string {
  if (isMasked(victim)) return maskKey(victim, discoveredAt);
  if (victim === titleDomain) return victim;
  return companyKey(victim) + (titleCountry ? ` ${titleCountry}` : '');
}

/** The fewer letters a masked name shows, the closer in time two posts must be to count as one. */
function maskKey(victim: string, discoveredAt: string): string {
  const shown = letters(victim.replace(/redacted|undisclosed|\.\w{2,3}$/gi, '')).length;
  if (shown >= LETTERS_THAT_TELL_MASKS_APART) return fold(victim);
  return `${fold(victim)} ${shown > 0 ? discoveredAt.slice(0, 10) : discoveredAt}`;
}
