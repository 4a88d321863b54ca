import { refuse } from '../../shared/errors.ts';
import { compareText } from '../../shared/text.ts';
import { tidy } from '../inventory/tidy.ts';
import { type Mirror, openMirror } from '../mirror/open.ts';
import { findCaveats, type Seen } from './coverage.ts';
import { createMatcher, domainsOf } from './match.ts';
import { fromClaim, fromNotice } from './mentions.ts';
import { nameKey } from './names.ts';
import type { Mention, Organisation, ScreenReport, ScreenResult } from './types.ts';

/** Finds organisations among a mirror's leak claims and breach notices. It uses no network, and reads no other feed. */
export function screen(mirrorDir: string, organisations: Organisation[]): ScreenReport {
  const results = organisations.map(startResult);
  const mirror = openMirror(mirrorDir);
  try {
    const seen = readMentions(mirror, createMatcher(results));
    for (const { matches, similar } of results) {
      matches.sort((a, b) => Number(a.needs_review) - Number(b.needs_review) || newestFirst(a, b));
      similar.sort(newestFirst);
    }
    const data_at = Object.values(seen.newest).sort().at(-1) || null;
    return {
      results,
      caveats: findCaveats(mirror, seen),
      mirror: { updated_at: mirror.updated_at, data_at, counts: seen.counts },
      notices: mirror.notices.filter(({ source }) => seen.sources.has(source)),
    };
  } finally {
    mirror.close();
  }
}

function startResult(organisation: Organisation, at: number): ScreenResult {
  const [name, domain] = [tidy(organisation.name ?? '') || null, tidy(organisation.domain ?? '') || null];
  const result: ScreenResult = { name, domain, note: null, matches: [], similar: [] };
  if (domainsOf(result).length > 0) return result;
  if (!nameKey(name ?? '')) {
    const given = JSON.stringify(name ?? domain ?? '');
    refuse(`Organisation ${at + 1} (${given}) has neither a name nor a public domain.`);
  }
  return domain ? { ...result, note: `"${domain}" is not a public domain, so only the name was searched.` } : result;
}

function readMentions(mirror: Mirror, take: (mention: Mention) => void): Seen {
  const seen: Seen = {
    counts: { incidents: 0, breaches: 0 },
    newest: { incidents: '', breaches: '' },
    sources: new Set(),
  };
  const read = (mention: Mention, sources: string[]): void => {
    const { feed, date } = mention;
    seen.counts[feed]++;
    if (date && date > seen.newest[feed] && date <= mirror.updated_at) seen.newest[feed] = date;
    for (const source of sources) seen.sources.add(source);
    take(mention);
  };
  for (const line of mirror.records('incidents'))
    if (line.feed === 'incidents') read(fromClaim(line.record), line.record.sources);
  for (const line of mirror.records('breaches'))
    if (line.feed === 'breaches') read(fromNotice(line.record), [line.record.source]);
  return seen;
}

function newestFirst(a: Mention, b: Mention): number {
  return compareText(b.date ?? '', a.date ?? '') || compareText(a.id, b.id);
}
