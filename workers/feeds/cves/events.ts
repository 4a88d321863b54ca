import type { EventType } from '../../../shared/contract/events.ts';
import type { AffectedProduct, Cve, Epss } from '../../../shared/contract/feeds/cves/schema.ts';
import { letters, words } from '../../../shared/names/fold.ts';
import type { RecordEvent } from '../../catalogue/feed-model.ts';

const EPSS_THRESHOLDS = [0.1, 0.5];
/** A kernel or firmware record can change hundreds of products at once. */
const MAX_LISTED_CHARACTERS = 1000;

export function cveEvents(before: Cve | null, after: Cve): RecordEvent[] {
  const events: RecordEvent[] = [];
  const add = (type: EventType, from: string | null, to: string | null): void => void events.push({ type, from, to });

  if (after.state === 'rejected') {
    if (before?.state === 'published') add('rejected', before.state, after.state);
    return events;
  }
  if (before?.state !== 'published') add('published', before?.state ?? null, after.state);
  if (after.kev && before?.kev !== true) add('kev_added', null, after.kev_entry?.added_at ?? null);
  if (before?.state !== 'published') return events;

  if (after.ransomware && !before.ransomware) add('ransomware_use', 'false', 'true');
  if (after.exploit && !before.exploit) add('exploit_added', 'false', 'true');
  if (after.severity !== before.severity) add('severity_changed', before.severity, after.severity);
  const [lost, gained] = [onlyIn(before, after), onlyIn(after, before)];
  if (lost || gained) add('affected_changed', lost, gained);
  const [was, is] = [before.patch.status, after.patch.status];
  if (is === 'available' && was !== 'available') add('fix_available', was, is);
  for (const gang of after.gangs) if (!before.gangs.includes(gang)) add('gang_linked', null, gang);
  return events;
}

export function epssEvents(before: Epss | null, after: Epss | null): RecordEvent[] {
  const band = (epss: Epss | null): number => EPSS_THRESHOLDS.filter((least) => Number(epss?.score) >= least).length;
  if (!after || band(before) === band(after)) return [];
  return [{ type: 'epss_crossed', from: before?.score ?? null, to: after.score }];
}

/** The affected entries of one record that the other lacks, as text; null if there are none. */
function onlyIn(one: Cve, other: Cve): string | null {
  const known = new Set(other.affected.map(claimOf));
  const entries = one.affected
    .filter((entry) => !known.has(claimOf(entry)))
    .map(({ vendor, product, versionRange }) => [vendor, product, versionRange].filter(Boolean).join(' '));
  return entries.length > 0 ? listWhole(entries) : null;
}

/** Case, punctuation, a repeated word and the order of alternatives are wording. */
function claimOf({ vendor, product, versionRange }: AffectedProduct): string {
  const isOwnVendor = letters(vendor ?? '') === letters(product);
  const name = [...new Set(words(isOwnVendor ? product : `${vendor ?? ''} ${product}`))].join('');
  return `${name} ${versionRange?.split(' || ').sort().join() ?? ''}`;
}

/** Leaves out whole entries, since half of a range would be a wrong one. */
function listWhole(entries: string[]): string {
  let room = MAX_LISTED_CHARACTERS;
  const listed = entries.filter((entry) => {
    if (entry.length > room) return false;
    room -= entry.length + 2;
    return true;
  });
  const left = entries.length - listed.length;
  return [...listed, ...(left > 0 ? [`… (${left} not shown)`] : [])].join('; ');
}
