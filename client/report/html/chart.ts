import { SEVERITIES } from '../../../shared/contract/feeds/cves/schema.ts';
import { counted, formatCount, shorten } from '../../../shared/text.ts';
import type { Product } from '../summarise.ts';
import { severityName } from '../wording.ts';
import { html, type Markup } from './markup.ts';

const MAX_BARS = 10;
const ROW_HEIGHT = 42;

/** Stacked bars. Widths are percentages and nothing is scaled, so the labels keep their size on a phone. */
export function drawChart(products: Product[]): Markup {
  const largest = products
    .filter(({ affected }) => affected.length > 0)
    .sort((a, b) => b.affected.length - a.affected.length)
    .slice(0, MAX_BARS);
  const rest = products.filter(({ affected }) => affected.length > 0).length - largest.length;
  const most = largest[0]?.affected.length ?? 1;
  const present = SEVERITIES.filter((severity) => largest.some(({ bySeverity }) => bySeverity[severity] > 0));
  return html`<figure>
    <figcaption>${present.map((severity) => html`<span class="rating ${severityName(severity)}">${severityName(severity)}</span> `)}</figcaption>
    <svg width="100%" height="${largest.length * ROW_HEIGHT}" role="img" aria-labelledby="chart-title" aria-describedby="chart-text">
      <title id="chart-title">Findings by severity, for the products that have most</title>
      <desc id="chart-text">${largest.map(describe).join(' ')}</desc>
      ${largest.map((product, row) => drawBar(product, row * ROW_HEIGHT, most))}
    </svg>
    ${rest > 0 && html`<p class="more">… and ${counted(rest, 'more product')} with fewer.</p>`}
  </figure>`;
}

function drawBar({ result, affected, bySeverity }: Product, top: number, most: number): Markup {
  const percent = (amount: number): string => `${((100 * amount) / most).toFixed(2)}%`;
  let before = 0;
  const segments = SEVERITIES.filter((severity) => bySeverity[severity] > 0).map((severity) => {
    const [name, amount, x] = [severityName(severity), bySeverity[severity], percent(before)];
    before += amount;
    return html`<rect class="${name}" x="${x}" y="${top + 20}" width="${percent(amount)}" height="13"><title>${formatCount(amount)} ${name}</title></rect>`;
  });
  return html`<text y="${top + 14}">${shorten(result.product, 24)} <tspan class="soft">${shorten(result.version ?? '', 15)}</tspan></text>
    <text class="total" x="100%" y="${top + 14}">${formatCount(affected.length)}</text>
    <rect class="track" y="${top + 20}" width="100%" height="13"/>${segments}`;
}

function describe({ result, bySeverity }: Product): string {
  const present = SEVERITIES.filter((severity) => bySeverity[severity] > 0);
  return `${result.product}: ${present.map((severity) => `${bySeverity[severity]} ${severityName(severity)}`).join(', ')}.`;
}
