export interface Sample {
  minute: number;
  /** By process. */
  megabytes: Record<string, number>;
}

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** By least squares. */
function slope(xs: number[], ys: number[]) {
  const [meanX, meanY] = [mean(xs), mean(ys)];
  return mean(xs.map((x, n) => (x - meanX) * (ys[n]! - meanY))) / mean(xs.map((x) => (x - meanX) ** 2));
}

/** Early is the second fifth of the run, once caches have filled, and late is the last fifth. */
export function memoryTable(samples: Sample[]) {
  const part = (from: number, to: number) => samples.slice(samples.length * from, samples.length * to);
  const rows = Object.keys(samples[0]!.megabytes).map((name) => {
    const sizes = (some: Sample[]) => some.map(({ megabytes }) => megabytes[name]!);
    const minutes = part(0.5, 1).map(({ minute }) => minute);
    const figures = [mean(sizes(part(0.2, 0.4))), mean(sizes(part(0.8, 1))), Math.max(...sizes(samples))];
    return [name, ...figures.map((size) => size.toFixed(1)), slope(minutes, sizes(part(0.5, 1))).toFixed(2)];
  });
  return [['', 'early MB', 'late MB', 'peak MB', 'MB/min, 2nd half'], ...rows]
    .map(([name, ...cells]) => name!.padEnd(18) + cells.map((cell) => cell.padStart(18)).join(''))
    .join('\n');
}
