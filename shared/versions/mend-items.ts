import { compareVersions, isReadableVersion } from './compare.ts';
import type { Item } from './version-item.ts';

/** Rewrites the items whose meaning shows only beside the other items of their entry. */
export function mendItems(items: Item[]): Item[] {
  return mendRepeatedBounds(joinHalves(items));
}

export function repeatsBound({ version, end }: Item): boolean {
  return version === end;
}

/** Records converted from the older format give one range as `8.6 < unspecified` and `unspecified < 8.13.6`. */
function joinHalves(items: Item[]): Item[] {
  const starts = items.filter((item) => item.end === 'unspecified' && isReadableVersion(item.version));
  if (starts.length === 0) return items;
  const ends = items
    .filter((item) => item.version === 'unspecified' && isReadableVersion(item.end ?? ''))
    .sort((a, b) => compareVersions(a.end ?? '', b.end ?? ''));
  const endOf = new Map(starts.map((start) => [start, ends.find((end) => closes(end, start))]));
  const used = new Set(endOf.values());
  return items
    .filter((item) => !used.has(item))
    .map((item) => {
      const end = endOf.get(item);
      return end ? { ...end, version: item.version } : item;
    });
}

function closes(end: Item, start: Item): boolean {
  const order = compareVersions(start.version, end.end ?? '');
  return end.status === start.status && (order < 0 || (order === 0 && end.inclusive));
}

/**
 * One publishing form repeats the bound: affected `8.4 < 8.4` with unaffected `7.69 < 7.69` is "from 7.69, before
 * 8.4". With no affected version above it, the unaffected item is as often the fix, so it decides nothing.
 */
function mendRepeatedBounds(items: Item[]): Item[] {
  const safe = items.filter((item) => item.status === 'unaffected' && repeatsBound(item) && !item.inclusive);
  if (safe.length === 0) return items;
  const affected = items.filter((item) => item.status === 'affected' && repeatsBound(item));
  const predating = safe.filter(
    (item) => affected.length > 0 && affected.every((other) => compareVersions(item.version, other.version) < 0),
  );
  const others = items.filter((item) => !predating.includes(item));
  return [
    ...predating,
    ...others.map((item): Item => {
      if (safe.includes(item)) return { ...item, status: 'unknown' };
      return predating.length > 0 && item.inclusive && affected.includes(item) ? { ...item, version: '' } : item;
    }),
  ];
}
