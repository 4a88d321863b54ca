import { SOURCE_DATES_INDEX } from '../mirror/indexes/source-dates.ts';
import type { OpenSegments } from '../mirror/log/read-segments.ts';
import { daysBetween, isStaleAt, OLD_MIRROR_DAYS } from '../mirror/staleness.ts';
import type { Copy } from '../mirror/state.ts';
import type { Caveat } from './types.ts';

/** The sources that a verdict rests on, and what is lost without each. */
const VULNERABILITY_SOURCES: Record<string, string> = {
  cvelist: 'most vulnerabilities are missing',
  nvd: 'many affected versions are missing',
  kev: 'exploited vulnerabilities are not marked',
};

export interface Coverage {
  /** When the newest CVE record was published or changed. */
  data_at: string | null;
  caveats: Caveat[];
}

/** Says why a mirror is too thin or too old for an all-clear. It must be opened with `SOURCE_DATES_INDEX`. */
export function assessCoverage(copy: Copy, opened: OpenSegments, now = new Date()): Coverage {
  const dates = opened.index(SOURCE_DATES_INDEX).flatMap(({ table }) => [...table.startingWith('')]);
  const newest =
    dates
      .map(([, date]) => date)
      .sort()
      .at(-1) ?? '';
  // A record dated in the future must not make the data look newer than the mirror.
  const data_at = [newest, copy.updated_at].sort()[0] || null;
  if (holdsSample(opened)) {
    const message =
      `The catalogue is only the built-in sample of ${copy.counts.cves} vulnerabilities, so nothing can be cleared. ` +
      'Let the service sync or import its sources, then run `threatseal mirror`.';
    return { data_at, caveats: [{ code: 'sample', message }] };
  }
  const caveats = [
    ...sourceCaveats(copy, new Set(dates.map(([source]) => source))),
    ...ageCaveats(copy.updated_at, data_at, now),
  ];
  return { data_at, caveats };
}

/** The first real record withdraws the whole sample, so any one live record tells. */
function holdsSample(opened: OpenSegments): boolean {
  for (const { text } of opened.latest('cves/'))
    if (text) return JSON.parse(text.toString()).record.sources?.includes('sample') ?? false;
  return false;
}

/** Goes by what the service said of its sources, or by the records in a mirror that did not keep that. */
function sourceCaveats({ counts, sources, updated_at }: Copy, inRecords: Set<string>): Caveat[] {
  if (!('cves' in counts)) {
    const message =
      'The mirror leaves out the CVEs, so products are not checked and exploited flaws are not marked. ' +
      'Add `cves` to the `--feeds` of `threatseal mirror`.';
    return [{ code: 'source_missing', message }];
  }
  return Object.entries(VULNERABILITY_SOURCES).flatMap(([name, loss]): Caveat[] => {
    const loadedAt = sources?.find((source) => source.name === name)?.last_success_at;
    if (loadedAt) {
      const message = `The service last loaded ${name} on ${loadedAt.slice(0, 10)}, so what it has published since is missing.`;
      return isStaleAt(loadedAt, updated_at) ? [{ code: 'source_stale', message }] : [];
    }
    if (!inRecords.has(name))
      return [{ code: 'source_missing', message: `The service has never loaded ${name}, so ${loss}.` }];
    const message = `The service has not yet loaded ${name} to the end without an error, or the mirror stops short of that, so some of it may be missing.`;
    return sources ? [{ code: 'source_incomplete', message }] : [];
  });
}

function ageCaveats(updatedAt: string, dataAt: string | null, now: Date): Caveat[] {
  const caveats: Caveat[] = [];
  if (dataAt && isStaleAt(dataAt, updatedAt)) {
    const message = `The catalogue is stale: its newest record is of ${dataAt.slice(0, 10)}, so later vulnerabilities are missing.`;
    caveats.push({ code: 'data_stale', message });
  }
  const days = daysBetween(updatedAt, now.toISOString());
  if (days >= OLD_MIRROR_DAYS) {
    const message = `The mirror is ${days} days old, so newer vulnerabilities are missing. Update it with \`threatseal mirror\`.`;
    caveats.push({ code: 'mirror_stale', message });
  }
  return caveats;
}
