import type { Cvss, Ssvc } from '../../../../shared/contract/feeds/cves/schema.ts';
import { flatMap } from '../../../../shared/flat-map.ts';
import { type Fields, fieldsOf, objectsOf, textOf } from '../../files/fields.ts';

/** `key` is the member that holds the score, such as `cvssV3_1` or `cvssMetricV31`. */
export function readCvss(key: string, data: unknown, source: string): Cvss | null {
  const [, major, minor = '0'] = /^cvss(?:Metric)?V(\d)_?(\d)?$/.exec(key) ?? [];
  const { baseScore, vectorString } = fieldsOf(data);
  const score = typeof baseScore === 'number' ? baseScore : Number(textOf(baseScore) ?? Number.NaN);
  if (!major || !(score >= 0 && score <= 10)) return null;
  return { score: Math.round(score * 10) / 10, version: `${major}.${minor}`, vector: textOf(vectorString), source };
}

/** The newest of some SSVC assessments. The CVE List writes `Technical Impact` and NVD `technicalImpact`. */
export function readSsvc(assessments: Fields[]): Ssvc | null {
  const newest = assessments.reduce<Fields | null>(
    (best, next) => (best && (textOf(best.timestamp) ?? '') >= (textOf(next.timestamp) ?? '') ? best : next),
    null,
  );
  const options = flatMap(objectsOf(newest?.options), (option) => Object.entries(option));
  const answer = (name: RegExp): string | null =>
    textOf(options.find(([key]) => name.test(key))?.[1])?.toLowerCase() ?? null;
  if (options.length === 0) return null;
  return {
    exploitation: answer(/^exploitation$/i),
    automatable: answer(/^automatable$/i),
    technical_impact: answer(/^technical.?impact$/i),
  };
}
