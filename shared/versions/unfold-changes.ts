import type { VersionStatus } from '../contract/cve.ts';
import { compareVersions } from './compare.ts';
import { endingAt, endKey, exactly, isEmpty, type Span, startingAt, startKey } from './span.ts';

export type Change = { at: string; status: VersionStatus };
export type Piece = { span: Span; status: VersionStatus };

const HOTFIX = /^(\d+(?:\.\d+)*\.)(\d+)-h\d+$/;

/** Cuts a span at each change of status, into pieces in ascending order. */
export function unfoldChanges(whole: Piece, changes: Change[]): Piece[] {
  const sorted = changes.toSorted((a, b) => compareVersions(a.at, b.at));
  const end = endKey(whole.span);
  const inside = sorted.filter(({ at }) => startKey(startingAt(at)) < end);
  // A change past the end is how publishers name the fix for "up to and including".
  const beyond = sorted.slice(inside.length).map(({ at, status }) => ({ span: exactly(at), status }));
  const gaps = whole.status === 'affected' ? gapsBetweenHotfixes(sorted) : [];
  return [...gaps, ...cutAtChanges(whole, inside), ...beyond];
}

function cutAtChanges(whole: Piece, changes: Change[]): Piece[] {
  const pieces: Piece[] = [];
  let { span: rest, status } = whole;
  for (const change of changes) {
    const before = endingAt(change.at, false, rest);
    if (!isEmpty(before)) {
      pieces.push({ span: before, status });
      rest = endingAt(rest.to, rest.to_inclusive, startingAt(change.at));
    }
    status = change.status;
  }
  return [...pieces, { span: rest, status }];
}

/** A hotfix mends only its own release: with fixes at 10.2.9-h11 and 10.2.10-h4, plain 10.2.10 is still affected. */
function gapsBetweenHotfixes(changes: Change[]): Piece[] {
  return changes.flatMap((change, index): Piece[] => {
    const next = changes[index + 1];
    const [, branch, release] = HOTFIX.exec(change.at) ?? [];
    if (!branch || change.status !== 'unaffected' || next?.status !== 'unaffected') return [];
    const span = endingAt(next.at, false, startingAt(`${branch}${Number(release) + 1}`));
    return next.at.startsWith(branch) && !isEmpty(span) ? [{ span, status: 'affected' }] : [];
  });
}
