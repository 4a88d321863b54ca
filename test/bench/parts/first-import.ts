import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Option } from 'commander';
import { openCluster } from '../../faults/support/cluster.ts';
import { type Imported, importSources, inputsOf, toPlan } from '../catalogue.ts';
import { SOURCES } from '../inputs/inputs.ts';
import { figure, type Part, table } from '../part.ts';

export const firstImport: Part = {
  summary: 'a first import of five sources, beside an earlier release on the same files; needs Linux',
  options: [new Option('--import-release <folder>', 'a built checkout of an earlier release, to compare with')],
  async run(options, say) {
    const earlier = options.importRelease && resolve(options.importRelease, 'dist/cli/main.js');
    if (earlier && !existsSync(earlier)) throw new Error(`${earlier} is missing. Run \`npm run build\` there.`);
    const inputs = await inputsOf(toPlan(options));

    async function measure(name: string, main?: string) {
      say(name);
      const cluster = await openCluster();
      try {
        return { name, ...(await importSources(cluster, inputs, say, main)) };
      } finally {
        await cluster.close();
      }
    }

    const ours = await measure('This checkout');
    const release = earlier ? await measure('The release', earlier) : undefined;
    const share = release && ours.seconds / release.seconds;
    const comparison = share
      ? `This checkout takes ${figure(share)} of the release's time.`
      : 'Give --import-release to compare it with an earlier release.';
    const heading = ['First import', ...SOURCES.map((source) => `${source} s`), 'Seconds', 'Peak MB'];
    const text = `${table(heading, [ours, release ?? []].flat().map(toRow))}\n\n${comparison}`;
    return { figures: { ours, release, share }, text };
  },
};

function toRow({ name, sources, seconds, megabytes }: Imported & { name: string }) {
  return [name, ...[...Object.values(sources).map((cost) => cost.seconds), seconds, megabytes].map(figure)];
}
