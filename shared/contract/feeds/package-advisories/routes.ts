import { hintedListOf } from '../../facets.ts';
import { anyOf, cveIds, paging, since, text } from '../../parameters.ts';
import { defineRoute, type FeedContract } from '../../route.ts';
import { DISTRIBUTIONS, findEcosystem, REGISTRIES } from './ecosystems.ts';
import examples from './examples.json' with { type: 'json' };
import { packageAdvisory, packageAdvisoryItem } from './schema.ts';

const ecosystem = anyOf(
  'An ecosystem, in any letter case. `Debian` means every release, and `Debian:12` one.',
  [...REGISTRIES, ...DISTRIBUTIONS].join(', '),
  (value) => findEcosystem(value.split(':', 1)[0] ?? '') && value.toLowerCase(),
);

export const packageAdvisoryContract = {
  record: packageAdvisory,
  position: 6,
  routes: {
    listPackageAdvisories: defineRoute({
      path: '/intel/package-advisories',
      kind: 'package_advisory_list',
      permission: 'feed',
      summary: 'Advisories on packages and Linux distributions, newest first',
      parameters: {
        ecosystem,
        name: text("A package's whole name, in any letter case. With `ecosystem`, both must hold for one entry."),
        cve: cveIds,
        since: since('published_at'),
        ...paging,
      },
      data: hintedListOf(packageAdvisoryItem),
      tag: 'Vulnerabilities',
      description:
        "From OSV.dev. Withdrawn advisories are left out. The status's `ecosystems` says which ones this service covers.",
      examples: examples.listPackageAdvisories,
    }),
    getPackageAdvisory: defineRoute({
      path: '/intel/package-advisories/{id}',
      kind: 'package_advisory',
      permission: 'detail',
      summary: 'The full record of one package advisory',
      parameters: { id: text("The advisory's id, in any letter case.") },
      data: packageAdvisory,
      tag: 'Vulnerabilities',
      description: 'Adds what a caller needs to decide a version offline. A withdrawn advisory can still be read.',
      examples: examples.getPackageAdvisory,
    }),
  },
} satisfies FeedContract;
