import type { PackageIndex, PackagePosting } from '../../mirror/indexes/packages/read.ts';
import { KNOWN_SOURCES } from './ecosystems.ts';
import { boundOf } from './evaluate.ts';
import type { SystemPackage } from './read-package.ts';

/** The names that distributions give to the parts of a source package. */
const PART =
  /^lib|^(?:python3?|py3)-|-(?:libs?|dev|devel|common|bin|base|data|utils|tools|client|server|minimal|core)$/;

/**
 * Finds the source package of each of one file's packages. Null when the file names no sources, and the package looks
 * like a part of a source that cannot be told.
 */
export function createSourceFinder(
  index: PackageIndex,
  file: SystemPackage[],
): (one: SystemPackage, scope: string) => string | null {
  // Tools that name sources leave out those that have the package's own name.
  const namesSources = file.some(({ source }) => source !== null);
  const installed = new Set(file.map(({ name, version }) => `${name} ${version}`));
  return ({ name, version, source }, scope) => {
    if (source) return source.name;
    const hasPostings = (candidate: string): boolean => index.postings(scope, candidate).length > 0;
    if (hasPostings(name)) return name;
    const listed =
      index.sourceOf(scope, name) ??
      KNOWN_SOURCES.find(([known, parts]) => parts.test(name) && hasPostings(known))?.[0];
    if (listed || namesSources) return listed ?? name;
    const confirmed = stemsOf(name).find(
      (stem) => installed.has(`${stem} ${version}`) || hasBoundOnLine(index.postings(scope, stem), version ?? ''),
    );
    return confirmed ?? (PART.test(name) ? null : name);
  };
}

/** `libexpat1-dev` gives `libexpat1`, `libexpat`, `expat1` and `expat`. */
function stemsOf(name: string): string[] {
  const words = name.split('-');
  return words
    .map((_, dropped) => words.slice(0, words.length - dropped).join('-'))
    .flatMap((stem) => [stem, stem.replace(/-?[\d.]+(?:t64|[a-z])?$/, '')])
    .flatMap((stem) => [stem, stem.replace(/^lib/, '')])
    .filter((stem) => stem !== name);
}

function hasBoundOnLine(postings: PackagePosting[], version: string): boolean {
  const lineOf = (text: string): string | undefined => /^(?:\d+:)?\d+\.\d+/.exec(text)?.[0].replace(/^0:/, '');
  const line = lineOf(version);
  return line !== undefined && postings.flatMap(boundsOf).some((bound) => lineOf(bound) === line);
}

export function boundsOf({ entry }: PackagePosting): string[] {
  return entry.ranges.flatMap(({ events }) => events.map(boundOf)).filter((bound) => bound !== '0');
}
