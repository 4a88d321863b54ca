const SIZE = String.raw`\d[\d.,]*\s?[gtm]b\b`;
const PART = String.raw`(?:part|pack|pt|vol)[\s.#-]*(?:\d[\d+]*|i{1,3}|one|two|three)\b`;
const VERDICT = `leak(?:s|ed)?|leakage|dump(?:ed)?|disclosed|published|released|sold|hacked|breached|stolen|updated?|upload(?:ed)?|unpay|unpaid|paid`;
const GOODS = `data ?bases?|data|db|files?|documents?|information|access|samples?|proofs?|evidence|source code`;
const PRAISE = `full|fully|all|new|huge|big|first|final|more|confidential|sensitive|internal|personal|private|customers?|critical|corporate`;

const pattern = (source: string): RegExp => new RegExp(source, 'i');

/** Marks a bracket, or what follows a dash, as no part of a name. */
const TALK = pattern(
  String.raw`\b(?:${VERDICT}|${PART}|${SIZE}|sale|press release|more th[ae]n|deadline|ransom\w*|auction|negotiat\w+|` +
    String.raw`coming soon|(?:${PRAISE}) (?:${GOODS}))\b|^(?:${GOODS}|old|new|full|soon|public)$|\$\s?\d|\d\$|\d%|\b(?:nyse|nasdaq):`,
);

/** From here on, the title is a sentence about the victim. */
const SENTENCE = pattern(
  String.raw`[\s,.:-]+(?:(?:was|were|has|have|had|is|are|got|will) (?:been |be )?(?:${VERDICT}|going|attacked|encrypted|locked|compromised|a|an|the|not|no|now)\b|` +
    String.raw`hacked\b|refuse[sd]\b|claimed as\b|decided\b|doesn.t\b|does not\b|allows\b|going to\b|more th[ae]n \d|${SIZE}|${PART}).*`,
);
const CLOSING = pattern(
  String.raw`(?:^|[\s,.:-]+)(?:(?:${PRAISE}|${GOODS}|and) +){0,4}(?:${VERDICT}|(?:for|on) sale|press release|(?:${PRAISE}) (?:${GOODS}))[\s.!]*$`,
);
/** "AB Data" is a name. */
const CLOSING_IN_LOWER_CASE = / (?:data|database|files)$/;
const OPENING = pattern(
  String.raw`^(?:(?:${VERDICT}|announcement|gitlabs?|new|for sale|sale)\s*(?:[!:]+|- )\s*|(?:new |full )?(?:data ?)?leaks? (?:from|of|for) |(?:${GOODS}) (?:from|of) )`,
);
/** Posts in which a gang speaks of itself. */
const ANNOUNCEMENT = pattern(
  String.raw`^(?:(?:important |official )?(?:announcement|notice|statement)|press release|news|contacts?(?: us)?|about us|rules|faq|home|` +
    String.raw`(?:become (?:an )?)?affiliates?(?: program| rules)?|welcome|hello(?: world)?|test|coming soon)\W*$|^(?:we (?:hire|are hiring)|our new)\b`,
);

export function isTalk(text: string): boolean {
  return TALK.test(text.trim());
}

export function isAnnouncement(text: string): boolean {
  return ANNOUNCEMENT.test(text);
}

/** Takes a gang's boasts off both ends of a name. Words inside it stay, as in "Acme Leak Detection". */
export function withoutTalk(text: string): string {
  const shorter = text
    .replace(OPENING, '')
    .replace(SENTENCE, '')
    .replace(CLOSING, '')
    .replace(CLOSING_IN_LOWER_CASE, '');
  return shorter === text ? text : withoutTalk(shorter);
}
