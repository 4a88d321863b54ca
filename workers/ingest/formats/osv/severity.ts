import calculator from 'ae-cvss-calculator';
import { LRUCache } from 'lru-cache';
import type { Cvss, Severity } from '../../../../shared/contract/feeds/cves/schema.ts';
import { severityOf } from '../../../feeds/cves/merge/scores.ts';
import { objectsOf, textOf } from '../../files/fields.ts';
import ratings from '../csaf/ratings.json' with { type: 'json' };

const CALCULATORS = new Map(
  Object.entries({
    '2.0': calculator.Cvss2,
    '3.0': calculator.Cvss3P0,
    '3.1': calculator.Cvss3P1,
    '4.0': calculator.Cvss4P0,
  }),
);
const RATINGS = new Map(Object.entries({ ...ratings, negligible: 'LOW' }) as Array<[string, Severity]>);

/** A few thousand vectors make up nearly all of the data. */
const scores = new LRUCache<string, Cvss | false>({ max: 10_000, memoMethod: (vector) => calculate(vector) ?? false });

/** From an OSV `severity` list: the highest score of the newest CVSS version, and a zero only if there is no other. */
export function readCvss(severities: unknown): Cvss | null {
  if (!Array.isArray(severities)) return null;
  const found = objectsOf(severities)
    .filter(({ type }) => textOf(type)?.startsWith('CVSS_'))
    .flatMap(({ score }) => scores.memo(textOf(score) ?? '') || []);
  const [best] = found.sort(
    (a, b) =>
      Number(a.score === 0) - Number(b.score === 0) || Number(b.version) - Number(a.version) || b.score - a.score,
  );
  return best ?? null;
}

/** The band of the list's CVSS score, else the first rating among its words and `words`. */
export function readSeverity(severities: unknown, ...words: unknown[]): Severity | null {
  const cvss = readCvss(severities);
  if (cvss) return severityOf(cvss);
  const given = [...objectsOf(severities).map(({ score }) => score), ...words];
  return given.map((word) => RATINGS.get(textOf(word)?.toLowerCase() ?? '')).find(Boolean) ?? null;
}

function calculate(vector: string): Cvss | null {
  const version = /^CVSS:(\d\.\d)\//.exec(vector)?.[1] ?? '2.0';
  const Calculator = CALCULATORS.get(version);
  if (!Calculator) return null;
  try {
    const parsed = new Calculator(vector);
    if (!parsed.isBaseFullyDefined()) return null;
    // In version 4, `base` includes the threat metrics.
    const { base, baseMetricsOnly = base }: { base?: number; baseMetricsOnly?: number } = parsed.calculateScores();
    return baseMetricsOnly === undefined ? null : { score: baseMetricsOnly, version, vector, source: 'osv' };
  } catch {
    // The library throws for a malformed vector, which leaves the advisory unscored.
    return null;
  }
}
