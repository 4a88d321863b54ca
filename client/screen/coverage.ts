import { BREACH_SOURCES } from '../../shared/contract/feeds/breaches/schema.ts';
import type { Caveat } from '../check/types.ts';
import type { Mirror } from '../mirror/open.ts';
import { daysBetween, isStaleAt, OLD_MIRROR_DAYS } from '../mirror/staleness.ts';
import type { Mention } from './types.ts';

const CONTENTS = { incidents: 'leak claims', breaches: 'breach notices' };

/** What a pass over the records saw. */
export interface Seen {
  counts: Record<Mention['feed'], number>;
  /** The latest date of each feed that is not after the mirror's update. */
  newest: Record<Mention['feed'], string>;
  sources: Set<string>;
}

/** Says why a mirror is too thin or too old for "nothing found" to mean much. */
export function findCaveats(mirror: Mirror, seen: Seen): Caveat[] {
  if (seen.sources.has('sample')) {
    const message =
      'The claims are only the built-in sample, which is invented, so nobody can be cleared. ' +
      'Let the service sync or import its sources, then run `threatseal mirror`.';
    return [{ code: 'sample', message }];
  }
  const caveats: Caveat[] = [];
  const say = (code: string, message: string): number => caveats.push({ code, message });
  for (const feed of ['incidents', 'breaches'] as const) {
    if (seen.counts[feed] > 0) continue;
    const cure =
      feed in mirror.counts
        ? 'The service has loaded none.'
        : `Add \`${feed}\` to the \`--feeds\` of \`threatseal mirror\`.`;
    say('source_missing', `The mirror holds no ${CONTENTS[feed]}, so they were not searched. ${cure}`);
  }
  for (const name of seen.counts.breaches > 0 ? BREACH_SOURCES : []) {
    const loadedAt = mirror.sources?.find((source) => source.name === name)?.last_success_at;
    if (!loadedAt && !seen.sources.has(name))
      say('source_missing', `The service has never loaded ${name}, so its notices are missing.`);
    if (loadedAt && isStaleAt(loadedAt, mirror.updated_at))
      say(
        'source_stale',
        `The service last loaded ${name} on ${loadedAt.slice(0, 10)}, so its later notices are missing.`,
      );
  }
  const { incidents: newest } = seen.newest;
  if (newest && isStaleAt(newest, mirror.updated_at))
    say('data_stale', `The leak claims are stale: the newest is of ${newest.slice(0, 10)}, so later ones are missing.`);
  const days = daysBetween(mirror.updated_at, new Date().toISOString());
  if (days >= OLD_MIRROR_DAYS)
    say(
      'mirror_stale',
      `The mirror is ${days} days old, so newer claims and notices are missing. Update it with \`threatseal mirror\`.`,
    );
  return caveats;
}
