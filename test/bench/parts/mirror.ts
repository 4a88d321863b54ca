import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Option } from 'commander';
import which from 'which';
import { MAIN_FEEDS } from '../../../shared/contract/feeds/names.ts';
import { referenceImports } from '../../corpus/reference-imports.ts';
import { hasCorpus } from '../../support/corpus-paths.ts';
import { MAIN, measureCommand, type Service, serveCorpus } from '../checking.ts';
import { figure, type Part, table } from '../part.ts';
import { releaseMain } from './release.ts';

export const mirror: Part = {
  summary: 'a first mirror of the six main feeds, beside an earlier release; needs the corpus and GNU time',
  options: [
    new Option(
      '--mirror-url <address>',
      'a service that has the corpus, to save loading one; needs THREATSEAL_API_KEY',
    ),
  ],
  async run({ release, mirrorUrl }, say) {
    if (!which.sync('time', { nothrow: true })) throw new Error('It needs GNU time on PATH: apt-get install time');
    const earlier = releaseMain(release);
    if (mirrorUrl) return compare({ url: mirrorUrl, apiKey: process.env.THREATSEAL_API_KEY ?? '' }, earlier, say);
    if (!hasCorpus) throw new Error('It needs THREATSEAL_TEST_REFERENCE to name a reference corpus.');
    const sources = referenceImports().flatMap(({ source }) => (source === 'osv' ? [] : source));
    return serveCorpus(sources, say, (service) => compare(service, earlier, say));
  },
};

function compare({ url, apiKey }: Service, earlier: string | undefined, say: (line: string) => void) {
  function measure(name: string, main: string, ...flags: string[]) {
    say(`  ${name}`);
    const folder = mkdtempSync(join(tmpdir(), 'threatseal-bench-'));
    try {
      const command = [process.execPath, main, 'mirror', join(folder, 'mirror'), '--url', url, ...flags];
      return { name, ...measureCommand(command, folder, { ...process.env, THREATSEAL_API_KEY: apiKey }, [0]) };
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }

  const ours = measure('This checkout', MAIN, '--feeds', MAIN_FEEDS.join());
  const release = earlier ? measure('The release', earlier) : undefined;
  const rows = [ours, release ?? []]
    .flat()
    .map(({ name, seconds, cpuSeconds, megabytes }) => [name, ...[seconds, cpuSeconds, megabytes].map(figure)]);
  const shares = release && { time: ours.seconds / release.seconds, cpu: ours.cpuSeconds / release.cpuSeconds };
  const comparison = shares
    ? `This checkout takes ${figure(shares.time)} of the release's time, and ${figure(shares.cpu)} of its CPU time.`
    : 'Give --release to compare it with an earlier release.';
  const text = `${table(['First mirror', 'Seconds', 'CPU s', 'Peak MB'], rows)}\n\n${comparison}`;
  return { figures: { ours, release, shares }, text };
}
