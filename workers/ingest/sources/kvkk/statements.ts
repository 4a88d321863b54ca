import { fold } from '../../../../shared/names/fold.ts';

/** The quotation of the law, the decision to publish and the farewell, which every notice repeats. */
const BOILERPLATE =
  /^bilindigi uzere|hukmunu amirdir|^kamuoyuna\b.*duyurulur|sitesinde (?:ilan edilmesine|yayi[mn]lanmasina) karar verilmistir\W*$/;
const WHERE_TO_ASK = /bilgi\w* (?:\S+ )?(?:al|sagla|edin|talep ed)\w*bil|(?:iletisime gec|basvur|ulas)[ae]bilece/;
const ABOUT_THE_BREACH = /etkilen(?:digi|mis)|sayisi|tarihinde|gerceklesti/;
const EMAIL = /[\p{L}\d._%+-]{1,64} ?(?:@|\[at\]|\(at\)) ?[\p{L}\d-]+(?:\.[\p{L}\d-]+)+/gu;
const PHONE =
  /(?<![\d.,/])(?:(?:\+ ?|\(\+?|0)\d(?:[ ()-]{0,2}\d){8,13}|\d{3} \d{3} \d\d ?\d\d|444(?: ?\d){4})(?![.,]?\d)/g;

/** What a notice says of the breach, a line each, without contact addresses: many are a person's own. */
export function readStatements(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.replace(/^[\s•·-]+/, '').trim())
    .filter((line) => line && isAboutTheBreach(fold(line)))
    .map((line) => line.replace(EMAIL, '[address removed]').replace(PHONE, '[number removed]'));
}

function isAboutTheBreach(line: string): boolean {
  return ABOUT_THE_BREACH.test(line)
    ? !/^(?:bilindigi uzere|konuya iliskin)/.test(line) || !BOILERPLATE.test(line)
    : !BOILERPLATE.test(line) && !WHERE_TO_ASK.test(line);
}
