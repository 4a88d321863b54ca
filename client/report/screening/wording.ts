import { counted, formatCount } from '../../../shared/text.ts';
import type { ScreenMatch, ScreenReport, ScreenResult } from '../../screen/types.ts';

export type ScreenVerdict = 'named' | 'needs_review' | 'not_found';

export const HOW_TO_READ =
  "A leak claim is a criminal's allegation, not a fact. " +
  'Finding nothing does not show that an organisation had no incident: most are never published.';

export function verdictOf({ matches }: ScreenResult): ScreenVerdict {
  if (matches.length === 0) return 'not_found';
  return matches.every(({ needs_review }) => needs_review) ? 'needs_review' : 'named';
}

export function withVerdict({ results }: ScreenReport, verdict: ScreenVerdict): ScreenResult[] {
  return results.filter((result) => verdictOf(result) === verdict);
}

export function headline(report: ScreenReport): string {
  const [named, unsure] = [withVerdict(report, 'named').length, withVerdict(report, 'needs_review').length];
  const all = counted(report.results.length, 'organisation');
  if (named + unsure === 0)
    return `No claim or notice found for ${all}${report.caveats.length > 0 ? ', but the data is incomplete' : ''}`;
  const toReview = unsure > 0 ? `; ${counted(unsure, 'other needs', 'others need')} a look` : '';
  return `${formatCount(named)} of ${all} named in a leak claim or a breach notice${toReview}`;
}

export function searched({ mirror: { counts, data_at } }: ScreenReport): string {
  const upTo = data_at ? `, up to ${data_at.slice(0, 10)}` : '';
  return `Searched ${counted(counts.incidents, 'leak claim')} and ${counted(counts.breaches, 'breach notice')}${upTo}.`;
}

export function labelOf({ name, domain }: ScreenResult): string {
  return name ?? domain ?? '';
}

export function kindOf({ feed, source }: Pick<ScreenMatch, 'feed' | 'source'>): string {
  return feed === 'incidents' ? `alleged by ${source}` : `notice (${source})`;
}

/** The distinct names that only begin with the organisation's. */
export function similarNames({ similar }: ScreenResult): string[] {
  return [...new Set(similar.map(({ named_as }) => named_as))];
}
