import type { CheckReport } from '../check/types.ts';

/** Without the rows' places or the mirror's age, so that the same software gives the same bytes. */
export function renderJson({ results, mirror, notices }: CheckReport): string {
  const document = {
    results: results.map(({ where: _, ...result }) => result),
    mirror: { updated_at: mirror.updated_at, counts: mirror.counts },
    notices,
  };
  return `${JSON.stringify(document, null, 2)}\n`;
}
