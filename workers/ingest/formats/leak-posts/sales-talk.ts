const SIZE = String.raw`\d[\d.,]*\s?[gtm]b\b`;
const PART = String.raw`(?:part|pack|pt(?=\.\d))[\s.#-]*(?:\d[\d+]*|i{1,3}|one|two|three)\b`;
const INSTALMENT = '(?:first|second|third|last|final|next) (?:part|batch)';
/** What a gang did to the data. Hardly any name ends in one of these. */
const LEAKED = anyOf('leaks? leaked leakage dumped disclosed published released hacked breach breached stolen');
/** These end names too ("Just Sold", "City Dump"), so they are talk only when set off, or after the goods. */
const STATUS = anyOf(String.raw`dump sold updated? (?:re)?uploaded paid unpa(?:id|y) announcement (?:for|on)\ssale`);
const GOODS = anyOf('databases? data db files? documents? information access samples? proofs? evidence');
const PRAISE = anyOf(
  'full fully all new huge big final more confidential sensitive critical internal personal customers?',
);
const LOOT = `(?:(?:${PRAISE}|${GOODS}) (?:and )?)`;
const PRESSURE = anyOf(
  String.raw`deadline ransom negotiat\w+ warning last\s(?:chance|call) time\sis\s\w+ coming\ssoon`,
);
/** Only in lower case, since "Will Power Gym" is a name. */
const VERB = anyOf('is was are were has have will refuse[sd] fail(?:s|ed) decided did.?n.t does.?n.t');
const PAPERS = 'file[ -]tree|press release';
const OF = '(?:from|of|in|at|for) ';
const GAP = String.raw`[\s,.:/-]+`;

/** A bracket, or what follows a dash, speaks of the leak, of money or of shares. */
const TALK = either(
  String.raw`\b(?:${LEAKED}|${STATUS}|${PART}|${INSTALMENT}|${SIZE}|${PRAISE} ${GOODS}|${PRESSURE}|(?:will|we|you) (?:be|have))\b`,
  String.raw`^(?:${GOODS}|${PRAISE})$|^(?:${PAPERS})|^(?:nyse|nasdaq)\b|\$\s?\d|\d[$%]|!`,
);
/** A label before the name: "LEAKED! Acme". WordPress puts "Protected:" before a post that has a password. */
const LABEL = either(
  String.raw`^${LOOT}*(?:${LEAKED}|${STATUS}|protected)\s*(?:[!:,]+|- )\s*`,
  `^(?:${LOOT}+leaks?|leak post) (?!(?:post )?${OF})`,
);
/** A phrase that leads to the name: "Data leak from Acme". */
const LEAD_IN = either(
  `^(?:security |${LOOT}*)(?:leak(?:s|age)?|breach|updates?|${INSTALMENT}) (?:post )?${OF}(?:company )?(.+?)(?: network)?$`,
);
/** The name is the subject of a sentence: "Acme refused to pay". "Life is Good" is too short for one. */
const PREDICATE = new RegExp(String.raw`,? (?:which )?${VERB} (?:[a-z]+ \S|(?:been )?${LEAKED}).*`);
/** The name is followed by what leaked, or how much: "Acme Full Data Leak", "Acme 200 GB". */
const CLOSING = either(
  String.raw`${GAP}(?:(?:(?:was|were|has|have|is|got|will|going to) (?:been |be )?)?(?:hacked|leaked)|${LOOT}+${LEAKED})\b.*`,
  String.raw`${GAP}(?:(?:more than )?${SIZE}|${PART}|(?:${INSTALMENT}|${PAPERS}|leak (?:of|post|\W*\d+))\b).*`,
  String.raw`${GAP}(?:${LEAKED}|${LOOT}+${STATUS})[\s.!]*$`,
);

export function isTalk(text: string): boolean {
  return TALK.test(text.trim());
}

export function withoutOpening(text: string): string {
  return text.replace(LABEL, '').replace(LEAD_IN, '$1');
}

/** Takes a gang's boasts off the end of a name. Words inside it stay, as in "Acme Leak Detection". */
export function withoutTalk(text: string): string {
  const shorter = text.replace(PREDICATE, '').replace(CLOSING, '');
  return shorter === text ? text : withoutTalk(shorter);
}

/** The source of a pattern for any of some choices, which white space separates. */
function anyOf(choices: string): string {
  return `(?:${choices.split(/\s+/).join('|')})`;
}

function either(...patterns: string[]): RegExp {
  return new RegExp(patterns.join('|'), 'i');
}
