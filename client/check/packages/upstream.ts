import type { PackageIndex } from '../../mirror/indexes/packages/read.ts';
import { BACKPORTS } from '../match.ts';
import type { CheckResult, Finding } from '../types.ts';
import { comparePackageUrgency } from './flaws.ts';
import type { Question } from './questions.ts';
import { isBuiltByDistribution, type Library, type SystemPackage } from './read-package.ts';

const UNLISTED =
  "The upstream version is affected, and the release's advisories do not mention the flaw. Backports were not seen.";

/** The flaws of a package's upstream product on which its advisories are silent. */
export function addedByRecords(
  index: PackageIndex,
  question: Question,
  one: Library | SystemPackage,
  upstream: Finding[],
): Finding[] {
  const affected = upstream.filter(({ status }) => status === 'affected');
  if (affected.length === 0) return [];
  const decided = new Set(question.postings.flatMap((posting) => posting.advisory().cves));
  const silent = affected.filter(({ id }) => !decided.has(id));
  if ('registry' in one) return silent.filter(({ id }) => !index.placesCve(question.scope, id));
  // Debian's `python3` only selects a version: the program is in `python3.11`.
  if (one.source?.name.endsWith('-defaults')) return [];
  // What the distribution has neither built nor ever mentioned came from its maker, as a browser's package does.
  if (question.postings.length === 0 && !one.source && !isBuiltByDistribution(one.version))
    return silent.map((finding) => ({ ...finding, why: BACKPORTS }));
  return silent.map((finding) => ({ ...finding, status: 'unknown', reason: 'undecided', why: UNLISTED }));
}

/** The result for a package whose advisories cannot be had. `stray` are from those that came with another ecosystem. */
export function byUpstream(
  upstream: CheckResult,
  one: Library | SystemPackage,
  cause: string,
  stray: Finding[] = [],
): CheckResult {
  const isSystem = 'type' in one;
  const others = upstream.findings
    .filter(({ id }) => !stray.some((finding) => finding.id === id))
    .map((finding) => (isSystem && finding.status === 'affected' ? { ...finding, why: BACKPORTS } : finding));
  const findings = [...stray, ...others].sort(comparePackageUrgency);
  const isCompared = isSystem && upstream.known;
  // CVE records seldom name a library, so their silence clears none.
  const known = isCompared || findings.length > 0;
  return { ...upstream, known, note: isCompared ? `${cause} ${BACKPORTS}` : cause, findings };
}
