import type { JSX } from 'hono/jsx/jsx-runtime';
import { withoutRelease } from '../../../../shared/contract/feeds/package-advisories/ecosystems.ts';
import type { AffectedPackage } from '../../../../shared/contract/feeds/package-advisories/schema.ts';
import { sortedUnique } from '../../../../shared/text.ts';
import { linkTo, recordLink } from '../address.ts';
import { orRefusal } from '../ask.ts';
import { drawList, Parts, SINCE } from '../parts/list.tsx';
import { drawPeriods } from '../parts/periods.tsx';
import { PackageList } from '../parts/reports.tsx';
import { Card, Day, External, Facts, Folded, SeverityBadge, Some, Versions } from '../parts/values.tsx';
import type { View } from '../view.ts';

const PACKAGES_PER_PART = 25;

export const packageAdvisories: View = {
  path: '/package-advisories',
  route: 'listPackageAdvisories',
  async draw({ address, ask, status }) {
    const loaded = sortedUnique((status?.ecosystems ?? []).map(withoutRelease));
    const coverage = loaded.length > 0 ? `Covered here: ${loaded.join(', ')}.` : 'No ecosystem is loaded in full here.';
    const [answer, periods] = await Promise.all([
      orRefusal(ask('listPackageAdvisories', address.query)),
      drawPeriods('listPackageAdvisories', address, ask),
    ]);
    return drawList({
      title: 'Package advisories',
      lead: `From OSV.dev. ${status ? coverage : ''}`,
      address,
      filters: [
        { name: 'name', label: 'Package', example: 'lodash' },
        { name: 'cve', label: 'CVE', example: 'CVE-2021-44228' },
        {
          name: 'ecosystem',
          label: 'Ecosystem',
          options: [['', 'Any'], ...loaded.map((name): [string, string] => [name, name])],
        },
        SINCE,
      ],
      answer,
      aside: () => periods,
      noun: ['advisory', 'advisories'],
      rows: ({ items }) => <PackageList items={items} />,
    });
  },
};

export const packageAdvisory: View = {
  path: '/package-advisories/:id',
  route: 'getPackageAdvisory',
  isIndexable: true,
  async draw({ address, ask }) {
    const record = await ask('getPackageAdvisory', {}, address.id);
    const { affected, cves, aliases } = record;
    const cveLinks = cves.map((id) => <a href={recordLink('cves', id)}>{id}</a>);
    const content = (
      <>
        {record.withdrawn_at && <p class="note warn">Its publisher has withdrawn this advisory.</p>}
        {record.malicious && !record.withdrawn_at && <p class="note bad">The affected versions are malware.</p>}
        <div class="split">
          <Card title="Affected packages">
            <Parts
              of={affected}
              size={PACKAGES_PER_PART}
              address={address}
              draw={(entry) => <Package entry={entry} />}
            />
            <p class="footnote">
              To judge your lock files without sending them anywhere, run <code>threatseal check</code>.
            </p>
          </Card>
          <Card title="About">
            <Facts
              of={[
                ['Severity', <SeverityBadge severity={record.severity} score={record.cvss?.score} />],
                ['Published', <Day time={record.published_at} />],
                ['Revised', record.modified_at && <Day time={record.modified_at} />],
                ['CVEs', cves.length > 0 && <Folded class="numbers" shown={20} items={cveLinks} />],
                ['Other ids', aliases.length > 0 && <Some of={aliases} most={20} />],
                ['Source', <External url={record.url}>OSV.dev</External>],
              ]}
            />
          </Card>
        </div>
      </>
    );
    return { title: record.id, lead: record.summary ?? undefined, content };
  },
};

function Package({ entry }: { entry: AffectedPackage }): JSX.Element {
  const { ecosystem, name, ranges, versionRange } = entry;
  const events = ranges.filter(({ type }) => type !== 'GIT').flatMap((range) => range.events);
  const fixes = [...new Set(events.flatMap(({ fixed }) => fixed ?? []))];
  return (
    <article class="product">
      <h3>
        <a href={linkTo('/package-advisories', { ecosystem, name })}>{name}</a>{' '}
        <small>{[ecosystem, entry.urgency, entry.informational].filter(Boolean).join(' · ')}</small>
      </h3>
      <dl class="ranges">
        <dt>Affected</dt>
        <dd>
          <Versions range={versionRange} />
        </dd>
        <dt>Fixed in</dt>
        <dd>{fixes.length > 0 ? <Folded class="versions fixes" shown={12} items={fixes} /> : 'No fix is named'}</dd>
      </dl>
    </article>
  );
}
