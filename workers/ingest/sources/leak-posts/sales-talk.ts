const SIZE = String.raw`\d[\d.,]*\s?[gtm]b\b`;
const PART = String.raw`(?:part|pack)[\s.#-]*(?:\d[\d+]*|i{1,3}|one|two|three)\b`;
const VERDICT = anyOf(`leak leaks leaked leacked leakage dump dumped disclosed published released sold hacked hacking
  breached stolen update updated upload uploaded unpay unpaid paid`);
const GOODS = anyOf('databases? data db files? documents? information access samples? proofs? evidence');
const PRAISE = anyOf('full fully all new huge final more confidential sensitive internal personal customers? critical');
/** Verbs that make a sentence of a title. Only in lower case, since "Can Do Plumbing" is a name. */
const VERB = anyOf('is was are has have believes supplies claims? claimed fails refuses refused decided allows didn.t');

/** Marks a bracket, or what follows a dash, as no part of a name. */
const TALK = either(
  String.raw`\b(?:${VERDICT}|${PART}|${SIZE}|${PRAISE} ${GOODS}|sale|press release|more th[ae]n|coming soon)\b`,
  String.raw`\b(?:deadline|ransom\w*|negotiat\w+|breach|hack|bonus|insecure|vulnerabilities|nyse|nasdaq|will be|we have)\b`,
  `^(?:${GOODS}|old|new|full|soon|public|auction)$`,
  String.raw`^a company\b|^company,|\$\s?\d|\d[$%]|!`,
);

const OPENING = either(
  String.raw`^(?:${PRAISE} )*(?:${VERDICT}|announcement|attention|gitlabs?|(?:for )?sale)\s*(?:[!:,]+|- )\s*`,
  `^(?:${PRAISE} |${GOODS} (?:for )?)*leak(?:s|age)? (?:post |announcement - )?(?:from|of|in|for) (?:company )?`,
  `^(?:(?:${PRAISE} |${GOODS} (?:for )?)+leaks? (?:post )?|leak (?:post|announcement -) |leaks company )`,
);

/** From here on, the title is about the victim, and no longer its name. */
const SENTENCE = either(
  String.raw`[\s,.:/-]+(?:(?:was|were|has|have|is|got|will) (?:been |be )?)?(?:hacked|leac?ked|going to)\b.*`,
  String.raw`[\s,.:/-]+(?:(?:${PRAISE} |${GOODS} )+(?:leak\w*|breach)\b|leak (?:of|post|preview|\W*\d)).*`,
  String.raw`[\s,.:/-]+(?:more th[ae]n \d|revenue\W+\d|database,|file tree|serviced by|${SIZE}|${PART}).*`,
);
const CLAUSE = new RegExp(`,? (?:which )?${VERB} .*| (?:data|database|files)$`);
const CLOSING = either(
  String.raw`(?:^|[\s,.:/-]+)(?:(?:${PRAISE}|${GOODS}|and) ){0,4}` +
    String.raw`(?:${VERDICT}|(?:for|on) sale|press release|${PRAISE} ${GOODS})[\s.!]*$`,
);

/** Posts in which a gang speaks of itself, or to its readers. */
const ANNOUNCEMENT = either(
  String.raw`^(?:important |official )?(?:announcement|attention|notice|statement|warning)(?:\W*$|:)`,
  String.raw`^(?:news|contacts?(?: us)?|about us|rules|faq|home|welcome|hello(?: world)?|test|coming soon|who)\W*$`,
  String.raw`^(?:become (?:an )?)?affiliates?(?: program| rules)?$|^(?:we (?:hire|are hiring)|our new|hey)\b`,
);
const ADDRESSES_READER = /\s(?:we|We|you|your|will)\s/;

export function isTalk(text: string): boolean {
  return TALK.test(text.trim());
}

export function isAnnouncement(text: string): boolean {
  return ANNOUNCEMENT.test(text) || ADDRESSES_READER.test(text);
}

export function withoutOpening(text: string): string {
  return text.replace(OPENING, '');
}

/** Takes a gang's boasts off both ends of a name. Words inside it stay, as in "Acme Leak Detection". */
export function withoutTalk(text: string): string {
  const shorter = [OPENING, SENTENCE, CLAUSE, CLOSING].reduce((rest, talk) => rest.replace(talk, ''), text);
  return shorter === text ? text : withoutTalk(shorter);
}

function anyOf(choices: string): string {
  return `(?:${choices.split(/\s+/).join('|')})`;
}

function either(...patterns: string[]): RegExp {
  return new RegExp(patterns.join('|'), 'i');
}
