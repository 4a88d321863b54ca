import type { Headline } from '../../mirror/indexes/products/format.ts';
import type { Finding } from '../types.ts';
import { evaluate, holdsAllVersions } from './evaluate.ts';
import { type Flaw, findingOf, groupByFlaw, latestFix, type PostingHit } from './flaws.ts';
import type { Question } from './questions.ts';

export interface Answer {
  findings: Finding[];
  upgrade_to: string | null;
}

/** What a package's advisories say of its version. `readCve` gives what the catalogue knows of a flaw. */
export function answer(question: Question, readCve: (id: string) => Headline | null): Answer {
  const flaws = groupByFlaw(hitsOf(question)).flatMap((flaw) => question.narrow?.(flaw) ?? flaw);
  return {
    findings: flaws.map((flaw) => findingOf(flaw, question.scheme, readCve(flaw.id))),
    upgrade_to: upgradeFor(flaws, question),
  };
}

function hitsOf({ postings, version, scheme }: Question): PostingHit[] {
  const isReadable = version !== null && scheme.isReadable(version);
  return postings.flatMap((posting) => {
    if (!isReadable && holdsAllVersions(posting.entry) && posting.advisory().malicious)
      return { posting, doubt: null, range: null, fixed: null };
    const hit = version === null ? null : evaluate(posting.entry, version, scheme);
    return hit ? { ...hit, posting } : [];
  });
}

/** One flaw's fix may lie in a later range of another, so the candidate is raised until none of them holds it. */
function upgradeFor(flaws: Flaw[], { postings, scheme, narrow }: Question): string | null {
  const hits = flaws.flatMap((flaw) => flaw.hits).filter(({ doubt }) => doubt === null);
  const ids = new Set(hits.map(({ posting }) => posting.id));
  const relevant = postings.filter(({ id }) => ids.has(id));
  const raise = (version: string): string => {
    const later = latestFix(
      relevant.flatMap(({ entry }) => evaluate(entry, version, scheme) ?? []),
      scheme,
    );
    return later !== null && scheme.compare(later, version) > 0 ? raise(later) : version;
  };
  const first = latestFix(hits, scheme);
  // A bulletin's other entries are about other module streams, not later versions.
  return first && !narrow ? raise(first) : first;
}
