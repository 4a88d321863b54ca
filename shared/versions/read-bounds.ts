import { compareVersions } from './compare.ts';
import { tokenise } from './prose-tokens.ts';
import { readEnds, readProse } from './read-prose.ts';
import { EVERY_VERSION, endingAt, exactly, isBranch, readBound, type Span, startingAt } from './span.ts';

/** The cleaned `version` of a CVE record's entry, and its `lessThan` or `lessThanOrEqual` if it has one. */
export type Bounds = { version: string; end: string | null; inclusive: boolean };

const PLACEHOLDER =
  /^(?:|[-*.?]|n\/?a|none|null|unspecified|unknown|(?:all|any|all previous|previous|prior|earlier)(?: versions?)?|initial(?: release)?)$/i;
const OPEN_END = /^(?:\D*\*|unspecified|all(?: versions)?)$/i;

/** The spans that the bounds mean, or null if they cannot be compared with a version. */
export function readBounds({ version, end, inclusive }: Bounds): Span[] | null {
  if (end === null) return readLoneVersion(version);
  const start = readStart(version);
  if (OPEN_END.test(end)) return readOpenEnded(start, end);
  const ends = readEndList(end);
  if (!start || !ends) return null;
  const [first = ''] = ends.versions;
  // `lessThan: 2.452.*` is below an infinitely late 2.452, so it holds the branch.
  const holdsEnd = ends.inclusive ?? (inclusive || isBranch(first));
  const meansBefore =
    !holdsEnd && start.from !== null && !isBranch(start.from) && compareVersions(start.from, first) === 0;
  return readEnds(meansBefore ? EVERY_VERSION : start, ends.versions, holdsEnd);
}

function readLoneVersion(version: string): Span[] | null {
  // A lone 0 is a form's default value, not a release.
  if (version === '0') return null;
  return /^\d+(?:\.\d+)+$/.test(version) ? [exactly(version)] : readProse(version);
}

function readStart(version: string): Span | null {
  if (PLACEHOLDER.test(version)) return EVERY_VERSION;
  const bound = readBound(version);
  if (bound !== null) return startingAt(bound);
  const [span, ...others] = readProse(version) ?? [];
  return span && others.length === 0 ? endingAt(null, false, span) : null;
}

function readOpenEnded(start: Span | null, end: string): Span[] | null {
  const saysNothing = start?.from === null && /^unspecified$/i.test(end);
  return start && !saysNothing ? [start] : null;
}

/** An end may repeat its operator (`<= 1.2`) or list several fixes (`21.4R2-S1, 21.4R3`). */
function readEndList(end: string): { versions: string[]; inclusive: boolean | null } | null {
  const bound = readBound(end);
  if (bound !== null) return { versions: [bound], inclusive: null };
  const { symbols, versions, rest } = tokenise(end);
  if (rest !== '' || !/^[<L]?V(?:,+V)*B?,?$/.test(symbols)) return null;
  return { versions, inclusive: /[LB]/.test(symbols) ? true : null };
}
