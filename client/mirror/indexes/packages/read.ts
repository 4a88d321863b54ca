import { getOrInsert } from '../../../get-or-insert.ts';
import type { Place } from '../../log/files.ts';
import type { OpenSegments, SegmentIndex } from '../../log/read-segments.ts';
import { binaryKey, cveKey, ecosystemKey, packageKey, scopeKey } from './keys.ts';
import { type AdvisoryHeadline, PACKAGE_INDEX, type PackedPosting, type StoredEntry } from './write.ts';

/** One entry of one live advisory. */
export interface PackagePosting {
  id: string;
  /** The package, in the advisory's spelling. */
  name: string;
  entry: StoredEntry;
  advisory(): AdvisoryHeadline;
}

export interface PackageIndex {
  postings(scope: string, name: string): PackagePosting[];
  /** The source package that advisories give for a binary package. */
  sourceOf(scope: string, binary: string): string | undefined;
  /** Whether an advisory says which of the registry's packages have this CVE. */
  placesCve(registry: string, cve: string): boolean;
  /**
   * Whether the scope's advisories were loaded. An advisory about several ecosystems does not show that, as it comes
   * with any one of them.
   */
  covers(scope: string): boolean;
}

type Part = SegmentIndex<Place | string> & { parsed: Map<number, unknown> };

/** The package index over all of a mirror's segments. It reads only the blocks of the packages asked for. */
export function openPackageIndex(segments: OpenSegments): PackageIndex {
  const parts = segments.index(PACKAGE_INDEX).map((index): Part => ({ ...index, parsed: new Map() }));
  const found = new Map<string, PackagePosting[]>();
  const under = (key: string): PackagePosting[] =>
    getOrInsert(found, key, () => parts.flatMap((part) => postingsIn(part, key)));
  return {
    postings: (scope, name) => under(packageKey(scope, name)),
    sourceOf: (scope, binary) =>
      parts.map(({ table }) => table.get(binaryKey(scope, binary))).find((source) => typeof source === 'string'),
    placesCve: (registry, cve) =>
      parts.some((part) => {
        const id = part.table.get(cveKey(registry, cve));
        return typeof id === 'string' && !part.isReplaced('package-advisories', id);
      }),
    covers: (scope) => under(scopeKey(scope)).length > 0 && under(ecosystemKey(scope)).length > 0,
  };
}

function postingsIn(part: Part, key: string): PackagePosting[] {
  const place = part.table.get(key);
  if (!Array.isArray(place)) return [];
  return (JSON.parse(part.readBlock(place)) as PackedPosting[])
    .filter(([id]) => !part.isReplaced('package-advisories', id))
    .map(([id, headlineAt, headlineLength, entryAt, entryLength, name = key.slice(key.indexOf('/') + 1)]) => ({
      id,
      name,
      entry: readOnce(part, [entryAt, entryLength]),
      advisory: () => readOnce(part, [headlineAt, headlineLength]),
    }));
}

function readOnce<Value>(part: Part, place: Place): Value {
  return getOrInsert(part.parsed, place[0], () => JSON.parse(part.readBlock(place))) as Value;
}
