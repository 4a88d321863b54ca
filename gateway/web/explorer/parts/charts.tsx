import type { JSX } from 'hono/jsx/jsx-runtime';
import { FACET_MONTHS, type FacetCount } from '../../../../shared/contract/facets.ts';
import { formatCount } from '../../../../shared/text.ts';
import { Folded, Nothing } from './values.tsx';

const BAR_STEP = 10;
const HEIGHT = 100;
const SHORTEST_BAR = 1.5;

/** Bars for the three years up to the latest month that has a count, and the same numbers as a list. */
export function MonthChart(props: { counts?: FacetCount[]; link?(month: string): string }): JSX.Element {
  const months = everyMonth(props.counts ?? []);
  if (months.length === 0) return <Nothing>Nothing here has a date.</Nothing>;
  const peak = months.reduce((most, month) => (month.count > most.count ? month : most));
  const bars = months.map((month, at) => {
    const height = month.count && Math.max(SHORTEST_BAR, (month.count / peak.count) * HEIGHT);
    return `M${at * BAR_STEP + 1} ${HEIGHT}v-${height.toFixed(1)}h${BAR_STEP - 2}V${HEIGHT}z`;
  });
  return (
    <figure class="months">
      <svg viewBox={`0 0 ${FACET_MONTHS * BAR_STEP} ${HEIGHT}`} preserveAspectRatio="none" aria-hidden="true">
        <path d={bars.join('')} />
      </svg>
      <p class="axis">
        <span>{months[0]?.value}</span>
        <span>{`Peak: ${formatCount(peak.count)} in ${peak.value}`}</span>
        <span>{months.at(-1)?.value}</span>
      </p>
      <details class="more">
        <summary>The numbers</summary>
        <ul class="numbers">
          {months
            .filter((month) => month.count > 0)
            .reverse()
            .map(({ value, count: number }) => (
              <li>
                {props.link ? <a href={props.link(value)}>{value}</a> : value} <b>{formatCount(number)}</b>
              </li>
            ))}
        </ul>
      </details>
    </figure>
  );
}

function everyMonth(counts: FacetCount[]): FacetCount[] {
  const byMonth = new Map(counts.map((month) => [month.value, month.count]));
  const latest = [...byMonth.keys()].sort().at(-1);
  if (!latest) return [];
  return Array.from({ length: FACET_MONTHS }, (_, at) => {
    const start = new Date(`${latest}-01`);
    start.setUTCMonth(start.getUTCMonth() + at + 1 - FACET_MONTHS);
    const value = start.toISOString().slice(0, 7);
    return { value, count: byMonth.get(value) ?? 0 };
  });
}

export interface Bar {
  name: string;
  count: number;
  href: string;
  /** The view is filtered by it already, so its link lifts the filter. */
  isChosen?: boolean;
}

/** Counts as links, each over a bar of its length. */
export function Bars({ of, shown = 6 }: { of: Bar[]; shown?: number }): JSX.Element {
  const most = Math.max(1, ...of.map((bar) => bar.count));
  const items = of.map((bar) => (
    <a href={bar.href} aria-current={bar.isChosen ? 'true' : undefined}>
      <svg aria-hidden="true" width={`${Math.ceil((bar.count / most) * 100)}%`} height="100%" />
      <span>{bar.name}</span> <b>{formatCount(bar.count)}</b>
      {bar.isChosen && <span class="unseen"> (remove this filter)</span>}
    </a>
  ));
  return <Folded class="bars" shown={shown} items={items} />;
}
