import { z } from 'zod';
import { refuse } from '../../shared/errors.ts';
import { shorten } from '../../shared/text.ts';
import { HOW_TO_READ, searched, similarNames, verdictOf } from '../report/screening/wording.ts';
import { screen } from '../screen/screen.ts';
import type { ScreenResult } from '../screen/types.ts';
import { MAX_TEXT_LENGTH, PAGE, pageOf, text } from './page.ts';

const MAX_SIMILAR = 5;

export const SCREEN_ARGUMENTS = z.strictObject({
  name: text('The whole name, such as "Change Healthcare". Many claims have no domain.'),
  domain: text('Such as "changehealthcare.com". Many claims have only a domain, so give both if you can.'),
  ...PAGE,
});

export function screenOrganisation(
  mirrorDir: string,
  { name, domain, ...page }: z.infer<typeof SCREEN_ARGUMENTS>,
): Record<string, unknown> {
  if (!name && !domain) refuse('Give `name`, `domain`, or both.');
  const report = screen(mirrorDir, [{ name, domain }]);
  const result = report.results[0] as ScreenResult;
  const { items, truncated } = pageOf(result.matches, page, 'matches');
  const similar = similarNames(result);
  return {
    verdict: verdictOf(result),
    meaning: HOW_TO_READ,
    caveats: report.caveats.map(({ message }) => message),
    note: result.note,
    matches: items.map(({ feed, id, basis, needs_review, why, statement, url }) => ({
      ...{ feed, id, basis, needs_review, statement },
      ...(why && { why }),
      ...(url && { url }),
    })),
    truncated,
    similar_names: similar.slice(0, MAX_SIMILAR).map((one) => shorten(one, MAX_TEXT_LENGTH)),
    similar_names_total: similar.length,
    searched: searched(report),
  };
}
