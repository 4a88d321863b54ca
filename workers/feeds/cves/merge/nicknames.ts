import { flatMap } from '../../../../shared/flat-map.ts';
import { words } from '../../../../shared/names/fold.ts';
import { CURATED_NICKNAMES, nicknameKey } from '../../../../shared/names/nicknames.ts';
import { compareText } from '../../../../shared/text.ts';

const BY_ID = new Map<string, string[]>();
for (const [name, ids] of CURATED_NICKNAMES) for (const id of ids) BY_ID.set(id, [...(BY_ID.get(id) ?? []), name]);

const INTRODUCTION = /\b(?:aka|a\.k\.a\.?|also known as|dubbed|(?:known|referred to) as|moniker of) (?:the |an? )?/g;
/** One word that ends the sentence: capitalised and in quotes, or with a capital inside. Longer names are mostly kinds of flaw. */
const NAME =
  /(?:["“']([A-Z][A-Za-z\d]+)\.?["”']|([A-Z][a-z]+\d?[A-Z][A-Za-z]+))(?: attack| bug| issue| vulnerability)?(?:(?<=\.["”'])|\.(?= |$)|$)/y;
/** What descriptions also introduce in this way: kinds of flaw, and trackers' ids. */
const NOT_A_NICKNAME = /vulnerabilit|overflow|injection|^(?:re)?dos$|^csc|\d{2}/i;

/** The curated names of a CVE, and those that its description gives, as in `aka the "DNSBomb" issue`. */
export function nicknamesOf(id: string, descriptions: Array<string | null | undefined>): string[] {
  const names = [...flatMap(descriptions, (text) => (text ? namesIn(text) : [])), ...(BY_ID.get(id) ?? [])];
  if (names.length < 2) return names;
  // Of two spellings the later, curated one stays.
  return [...new Map(names.map((name) => [nicknameKey(words(name)), name])).values()].sort(compareText);
}

function namesIn(text: string): string[] {
  if (text.search(INTRODUCTION) < 0) return [];
  return flatMap([...text.matchAll(INTRODUCTION)], ({ 0: introduction, index }) => {
    NAME.lastIndex = index + introduction.length;
    const [, quoted, bare] = NAME.exec(text) ?? [];
    const name = quoted ?? bare;
    return name && !NOT_A_NICKNAME.test(name) ? [name] : [];
  });
}
