/** `4.349.620`, `7186` or `1,5 milyon`, but no part of a date, a share or a range. */
const NUMBER =
  /(?<![\d.,/%:-]|[a-z]|% )(\d{1,3}(?:[.,]\d{3})+|\d+(?:,\d\d?(?= (?:bin|milyon)))?)(?![.,/:-]?\d)(?: (bin|milyon)\b)?/g;
const SCALES: Record<string, number> = { bin: 1e3, milyon: 1e6 };
const HEDGE = String.raw`(?:\W|\b(?:ise|tahmini|tahminen|yaklasik|olarak|toplam|toplamda|ortalama|su an|icin|simdilik|adet|ilgili|gercek|tekil|farkli|turk)\b)*`;
const PEOPLE = '(?:kisi|musteri|kullanici|calisan|uye|abone|vatandas|hasta|ogrenci|yolcu|personel)';
const BOUND_AFTER =
  /^\W*(?:[dt][ae]n (?:daha )?(?:fazla|az|cok)|n?[iu]n (?:uzer|alt)|y?[ae] (?:yakin|kadar)|y?[iu] askin|(?:ile|ila|-|–) ?\d|aras)/;
const BOUND_BEFORE = /(?:en (?:az|fazla|cok)|azami|maksimum|\d (?:ile|ila|-|–))\s*$/;

/**
 * How many people the folded statements say were affected, or else how many records.
 * A bound, a range or several different figures give null.
 */
export function readAffectedCount(statements: string[]): number | null {
  const about = statements.filter((statement) => /etkilen|sayisi/.test(statement));
  const people = figures(about, PEOPLE);
  const [count = null, ...others] = new Set(people.length > 0 ? people : figures(about, 'kay[i]?[td]'));
  return others.length === 0 && Number.isSafeInteger(count) ? count : null;
}

/** A bound is NaN. */
function figures(statements: string[], unit: string): number[] {
  const named = new RegExp(String.raw`${unit}\w*(?: ve kayit|/kayit)? sayis\w*${HEDGE}$`);
  const counted = new RegExp(`^${HEDGE}${unit}`);
  return statements.flatMap((statement) =>
    [...statement.matchAll(NUMBER)].flatMap(({ 0: whole, 1: digits = '', 2: scale = '', index }) => {
      const [before, after] = [statement.slice(Math.max(0, index - 120), index), statement.slice(index + whole.length)];
      if (!named.test(before) && !counted.test(after)) return [];
      if (BOUND_AFTER.test(after) || BOUND_BEFORE.test(before)) return [Number.NaN];
      const value = Number(digits.replace(/[.,](?=\d{3})/g, '').replace(',', '.'));
      return [Math.round(value * (SCALES[scale] ?? 1))];
    }),
  );
}
