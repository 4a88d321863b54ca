import type { Range, Statement } from '../../../../shared/contract/feeds/cves/schema.ts';
import { isAffected, isExact, isOneVersion } from '../../../../shared/versions/claims.ts';
import { contains, exactly, keyOf, readableRange, startKey } from '../../../../shared/versions/span.ts';

/** What follows a version and makes it a patch level of that release: "SP2", "ifix016", "patch 3", "with the hotfix". */
const GOES_ON = String.raw`[A-Z\d(]|[a-z]+\d|(?:beta|rc|build|patch|update|rev|hotfix|with)\b|(?:and|or) (?:earlier|prior|below|before|older)`;
const NAMED_FIX = new RegExp(
  String.raw`\b(?:before|prior to|(?:fixed|patched) in) (?:versions? )?v?(\d+(?:\.\d+)+)(?=[,.;](?:\s|$)|$| (?!${GOES_ON}))`,
  'g',
);

/** The versions that a description calls fixed, and mentions in no other way. */
export function namedFixes(description: string): Set<string> {
  const fixes = [...description.matchAll(NAMED_FIX)].map(([, version = '']) => version);
  const isOnlyFix = (fix: string): boolean =>
    description.split(fix).length - 1 === fixes.filter((other) => other === fix).length;
  return new Set(fixes.filter(isOnlyFix));
}

/** A list that ends "through 2.0" beside a description's "before 2.0" contradicts it, so 2.0 itself is unknown. */
export function withDisputedEnds(statement: Statement, fixes: Set<string>): Statement {
  const isDisputed = (range: Range): boolean => range.to_inclusive && fixes.has(range.to ?? '') && isAffected(range);
  if (fixes.size === 0 || !statement.ranges.some(isDisputed)) return statement;
  const ranges = statement.ranges.flatMap((range) => {
    if (!isDisputed(range)) return range;
    const end = readableRange(exactly(range.to ?? ''), 'unknown', range.raw);
    return isExact(range) ? end : [{ ...range, to_inclusive: false }, end];
  });
  return { ...statement, ranges };
}

/**
 * Some publishers list the version with the fix as the only affected one. Unlike a disputed end it can be cleared,
 * since `described` has the ranges that the description gives for this very product.
 */
export function withoutFix(statement: Statement, described: Statement): Statement {
  const [only, another] = statement.ranges;
  const spans = described.ranges.filter((range) => isAffected(range) && !isOneVersion(range));
  if (!only || another || !isAffected(only) || !isOneVersion(only) || spans.length === 0) return statement;
  if (spans.some((span) => contains(span, startKey(only)))) return statement;
  const isFix = spans.some(({ to }) => to !== null && keyOf(to) === startKey(only));
  return { ...statement, ranges: [{ ...only, status: isFix ? 'unaffected' : 'unknown' }] };
}
