import type { Range, Statement, VersionStatus } from '../contract/feeds/cves/schema.ts';
import { flatMap } from '../flat-map.ts';
import { compareText } from '../text.ts';
import { EVERY_VERSION, endKey, type Span, startKey } from './span.ts';

/** A statement, as written or as reconciled. */
type Ranges = Pick<Statement, 'default_status' | 'ranges'>;

/** An end of an interval. It lies between versions: just below `bound`, or just above it. */
export type Endpoint = { key: string; bound: string | null; above: boolean };
export type Interval = { start: Endpoint; end: Endpoint };

/** The status of the versions that lie in none of a statement's ranges. */
export function statusOutsideRanges({ default_status, ranges }: Ranges): VersionStatus {
  if (ranges.some((range) => !range.readable)) return 'unknown';
  // A list of only safe versions says nothing about the others.
  return default_status ?? (ranges.some((range) => range.status === 'affected') ? 'unaffected' : 'unknown');
}

/** The versions that any statement calls affected, as ascending intervals that neither overlap nor touch. */
export function affectedIntervals(statements: Ranges[]): Interval[] {
  const intervals = flatMap(statements, intervalsOf).sort((a, b) => compareEndpoints(a.start, b.start));
  const merged: Interval[] = [];
  for (const { start, end } of intervals) {
    const last = merged.at(-1);
    if (!last || last.end.key < start.key) merged.push({ start, end });
    else if (compareEndpoints(last.end, end) < 0) last.end = end;
  }
  return merged;
}

function intervalsOf(statement: Ranges): Interval[] {
  const spans: StatusSpan[] = statement.ranges.filter((range) => range.readable);
  if (statusOutsideRanges(statement) === 'affected') spans.push({ ...EVERY_VERSION, status: 'affected' });
  if (spans.some((span) => span.status !== 'affected')) return resolveOverlaps(spans);
  return spans.map(toInterval).filter(({ start, end }) => start.key < end.key);
}

type StatusSpan = Span & Pick<Range, 'status'>;

/**
 * Where ranges overlap, the first decides. The endpoints split all versions into cells, and each cell goes to the first
 * range that contains it. `nextFree` is a union-find that skips assigned cells, so each is visited once.
 */
function resolveOverlaps(spans: StatusSpan[]): Interval[] {
  const intervals = spans.map(toInterval);
  const sorted = flatMap(intervals, ({ start, end }) => [start, end]).sort(compareEndpoints);
  const endpoints = sorted.filter((endpoint, index) => endpoint.key !== sorted[index - 1]?.key);
  const position = new Map(endpoints.map((endpoint, index) => [endpoint.key, index]));
  const nextFree = endpoints.map((_, index) => index);
  const affected: Interval[] = [];
  intervals.forEach(({ start, end }, index) => {
    const stop = position.get(end.key) ?? 0;
    for (let cell = findFree(nextFree, position.get(start.key) ?? 0); cell < stop; cell = findFree(nextFree, cell)) {
      nextFree[cell] = cell + 1;
      if (spans[index]?.status === 'affected')
        affected.push({ start: endpoints[cell] as Endpoint, end: endpoints[cell + 1] as Endpoint });
    }
  });
  return affected;
}

function findFree(nextFree: number[], from: number): number {
  let cell = from;
  while (nextFree[cell] !== cell) {
    const skipTo = nextFree[nextFree[cell] as number] as number;
    nextFree[cell] = skipTo;
    cell = skipTo;
  }
  return cell;
}

function toInterval(span: Span): Interval {
  return {
    start: { key: startKey(span), bound: span.from, above: !span.from_inclusive },
    end: { key: endKey(span), bound: span.to, above: span.to_inclusive },
  };
}

/** Ties between spellings of one version (2.0, 2.0.0) are broken, so the result does not depend on statement order. */
function compareEndpoints(a: Endpoint, b: Endpoint): number {
  return compareText(a.key, b.key) || compareText(a.bound ?? '', b.bound ?? '');
}
