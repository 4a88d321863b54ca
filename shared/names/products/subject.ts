import { singleSpaced } from '../../text.ts';

/** The product that a description is about, in the description's own spelling. */
export interface Subject {
  name: string;
  /** The system that the description limits it to, such as `Android`. */
  platform: string | null;
  /** The description, with the name put before versions that refer back to it. */
  text: string;
}

const MAX_NAME_WORDS = 6;
/** The words before a sentence's first version, and the words after it. */
const FIRST_VERSION =
  /^(.{2,400}?),? \(?(?:(?:in|all|versions?|releases?|builds?|before|prior to|through|thru|up to|from|(?:earlier|older) than|below|and including),? |[<>]=? ?)*(?:[vV](?:er)?\.? ?)?(?:\d+\.[\dx]|(?<=version |build )\d{4})(.*)/s;
const INTRODUCTION = /^(?:The )?([^,;:()]{2,60}?)(?: \([^()]*\))? is (?:an?|the) /;
/** The CVE form's own sentence. With "n/a" it is about a plug-in, whose name may be any program's. */
const FORM_SENTENCE = /\bThis issue affects ([^:;]{2,60}): (?=(?:from|before|through) v?\d)/;
const VERSIONS_ALONE =
  /(?<=\. )(?:In )?(?=(?:all )?(?:versions? (?:\d|prior|before|up|from)|prior to|before|from|starting (?:in|with)))/gi;
const FIX_ALONE = /(?<=\b(?:fixed|patched|resolved|addressed) in )(?=versions? |v?\d)/g;
/** A capital, or letters with digits: `Gitea`, `pfSense`, `log4j`. Files and functions are not names. */
const NAME_WORD =
  /^(?=.*(?:[A-Z]|[a-z]\d|\d[a-z]))(?!.*(?:\.(?:php|c|cpp|cgi|aspx?|jsp|py|dll|exe)$|\.$))[\p{L}\d][\p{L}\d.+!&'-]*$/u;
const PLAIN_WORD = /^[a-z][a-z\d-]{2,}$/;
const NOT_A_NAME =
  /^(?:an?|the|in|on|of|for|when|this|only|all|affected|versions?|prior|before|from|since|starting|users?|upgrade|update|fixed|cvss|firmware|software|releases?|builds?|products?|devices?|component|function|package|library|application|issue|vulnerability|xss|csrf|rce|and|or|to|certain|some|multiple|older)$/i;
const LEADS_TO_NAME = /(?:^|[,;:]|\b(?:in|of|the|affects?|affecting|impacts?|that|discovered)) ?$/i;
const AFTER_NAME = /(?: \([^()]*\))?(?: (?:devices?|software|firmware|app|application|library|server|client))?$/;
const BOTH_NAMES = /\b(\w+)(?: Community(?: Edition)?)? and \1 Enterprise\b(?: \([^()]*\))?/g;
const BOTH_EDITIONS = / (?:Enterprise and Community|Community and Enterprise)(?: [Ee]ditions?)?/g;
const FOR_HOST = /^[^,;]{0,60}?\b(?:for|on) (\p{Lu}[\w!]+|iOS|macOS)/u;
const PLATFORM = /^(?:Windows|Linux|macOS|Android|iOS)$/;

/** Reads "Gitea through 1.17.1 has…" and "Envoy is a proxy. Prior to 1.37.1,…". Null if no name stands out. */
export function readSubject(description: string): Subject | null {
  const text = withoutEditions(singleSpaced(description));
  const introduced = INTRODUCTION.exec(text)?.[1];
  if (introduced && nameAtEnd(introduced) === introduced) {
    const named = text.replace(VERSIONS_ALONE, () => `${introduced} `).replace(FIX_ALONE, () => `${introduced} `);
    return { name: introduced, platform: null, text: named.replace(/\b[Ss]tarting (?:in|with)\b/g, 'from') };
  }
  const [sentence, affected] = FORM_SENTENCE.exec(text) ?? [];
  if (sentence && affected)
    return { name: affected, platform: null, text: text.replace(sentence, () => ` This issue affects ${affected} `) };
  const [, before, after = ''] = aroundFirstVersion(text);
  const name = before && nameAtEnd(before.replace(AFTER_NAME, ''));
  const host = FOR_HOST.exec(after)?.[1];
  // "Gallery 1.2 for WordPress" is a plug-in, whose name alone may be a program's.
  if (!name || (host && !PLATFORM.test(host) && after.includes(`for ${host}`))) return null;
  return { name, platform: host && PLATFORM.test(host) ? host : null, text };
}

function aroundFirstVersion(text: string): string[] {
  for (const sentence of text.split(/(?<=\.) (?=[A-Z])/)) {
    const match = FIRST_VERSION.exec(sentence);
    if (match) return match;
  }
  return [];
}

/** "Vault and Vault Enterprise" and "Neo4j Enterprise and Community editions" each name one product. */
export function withoutEditions(text: string): string {
  if (!text.includes('Enterprise')) return text;
  return text.replace(BOTH_NAMES, '$1').replace(BOTH_EDITIONS, '');
}

function nameAtEnd(text: string): string | null {
  const words = text.split(' ');
  const isNameWord = (word: string, at: number): boolean =>
    !NOT_A_NAME.test(word) && (NAME_WORD.test(word) || (/^\d+$/.test(word) && NAME_WORD.test(words[at - 1] ?? '')));
  const capitalised = words.findLastIndex((word, at) => !isNameWord(word, at)) + 1;
  const previous = words[capitalised - 1] ?? '';
  const starts =
    PLAIN_WORD.test(previous) && !NOT_A_NAME.test(previous) ? [capitalised, capitalised - 1] : [capitalised];
  const start = starts.find((at) => at < words.length && LEADS_TO_NAME.test(words.slice(0, at).join(' ')));
  return start !== undefined && words.length - start <= MAX_NAME_WORDS ? words.slice(start).join(' ') : null;
}
