import type { Child } from 'hono/jsx';
import type { JSX } from 'hono/jsx/jsx-runtime';
import type { CatalogueEvent } from '../../../../../shared/contract/events.ts';
import type { Cve } from '../../../../../shared/contract/feeds/cves/schema.ts';
import { compareText, formatCount, shorten } from '../../../../../shared/text.ts';
import { linkTo } from '../../address.ts';
import { AdvisoryList, NewsList, PackageList } from '../../parts/reports.tsx';
import { Card, Day, External, Facts, Folded, SeverityBadge, Some } from '../../parts/values.tsx';
import type { View } from '../../view.ts';
import { describeEvent, label, percent } from '../../wording.ts';
import { Affected } from './affected.tsx';
import { Answers } from './answers.tsx';

const SCORERS: Record<string, string> = { cna: 'its CNA', nvd: 'NVD', adp: 'another publisher' };
const LONG_DESCRIPTION = 1200;

export const cve: View = {
  path: '/cves/:id',
  route: 'getCve',
  list: ({ id }) => ({ route: 'listEvents', query: { feed: 'cves', id } }),
  isIndexable: true,
  async draw({ address, ask }) {
    const about = { cve: address.id, limit: '8' };
    // The record comes first, so that a wrong id gets its error and not another route's.
    const record = await ask('getCve', {}, address.id);
    // Until an upgrade has rebuilt it, a record lacks the newer fields.
    const { nicknames = [], package_advisories: packageIds = [] } = record;
    const [events, news, advisories, packages] = await Promise.all([
      ask('listEvents', { feed: 'cves', id: record.id, limit: '50' }),
      ask('listNews', about),
      record.advisories.length > 0 ? ask('listAdvisories', about) : null,
      packageIds.length > 0 ? ask('listPackageAdvisories', about) : null,
    ]);
    const all = (path: string, total: number): [string, string] => [
      linkTo(path, { cve: record.id }),
      `All ${formatCount(total)}`,
    ];
    const content = (
      <>
        {record.state === 'rejected' ? (
          <p class="note warn">This id was rejected: it names no vulnerability. The description gives the reason.</p>
        ) : (
          <Answers cve={record} />
        )}
        {record.disputed && <p class="note warn">Disputed: not everyone agrees that this is a vulnerability.</p>}
        <div class="split">
          <div class="column">
            <Description text={record.description ?? 'No source describes it yet.'} />
            <Affected cve={record} address={address} />
            {packages && (
              <Card title="Packages" more={all('/package-advisories', packages.total)}>
                <PackageList items={packages.items} isBrief />
              </Card>
            )}
            {advisories && (
              <Card title="Advisories" more={all('/advisories', advisories.total)}>
                <AdvisoryList items={advisories.items} isBrief />
              </Card>
            )}
            {news.total > 0 && (
              <Card title="News" more={all('/news', news.total)}>
                <NewsList items={news.items} isBrief />
              </Card>
            )}
            <References cve={record} />
          </div>
          <div class="column">
            <Scores cve={record} />
            <Timeline cve={record} events={events.items} />
            <Exploits cve={record} />
          </div>
        </div>
      </>
    );
    const title = [record.id, ...nicknames].join(' · ');
    return { title, lead: record.title ?? undefined, content };
  },
};

function Description({ text }: { text: string }): JSX.Element {
  return (
    <Card title="Description">
      <p class="prose">{shorten(text, LONG_DESCRIPTION)}</p>
      {text.length > LONG_DESCRIPTION && (
        <details class="more">
          <summary>The whole description</summary>
          <p class="prose">{text}</p>
        </details>
      )}
    </Card>
  );
}

function Scores({ cve: record }: { cve: Cve }): JSX.Element {
  const { metrics, epss, ssvc, cwes } = record;
  const scores = metrics.map(({ score, version, source, vector }, at): [string, Child] => [
    `CVSS ${version}, by ${SCORERS[source] ?? source}`,
    <>
      {at === 0 ? <SeverityBadge severity={record.severity} score={score} /> : <b>{score.toFixed(1)}</b>}
      <small class="vector">{vector?.replace(/^CVSS:[\d.]+\//, '').replaceAll('/', ' ')}</small>
    </>,
  ]);
  const decisions = Object.entries(ssvc ?? {}).flatMap(([name, value]) => (value ? [`${label(name)}: ${value}`] : []));
  const weaknesses = cwes.map((cwe) => <a href={linkTo('/cves', { q: `cwe:${cwe}` })}>{cwe}</a>);
  return (
    <Card title="Scores">
      <Facts
        of={[
          ['CVSS', metrics.length === 0 && 'No source has scored it.'],
          ...scores,
          [
            `EPSS, on ${epss?.date}`,
            epss && (
              <>
                <b>{percent(epss.score)}</b> chance of exploitation in 30 days
              </>
            ),
          ],
          ['SSVC', decisions.join(' · ')],
          ['Weaknesses', cwes.length > 0 && <Some of={weaknesses} most={20} />],
          ['Sources', record.sources.join(', ')],
        ]}
      />
    </Card>
  );
}

function Timeline({ cve: record, events }: { cve: Cve; events: CatalogueEvent[] }): JSX.Element {
  const moments = [
    { at: record.modified_at, text: 'Last edited upstream' },
    { at: record.kev_entry?.due_at, text: 'Deadline for US federal agencies' },
    { at: record.kev_entry?.added_at, text: 'Listed as exploited by CISA' },
    { at: record.published_at, text: 'Published' },
    ...events.map((event) => ({ at: event.at, text: describeEvent(event) })),
  ].flatMap(({ at, text }) => (at ? [{ at, text }] : []));
  return (
    <Card title="Timeline">
      <ol class="timeline">
        {moments
          .sort((a, b) => compareText(b.at.slice(0, 10), a.at.slice(0, 10)))
          .map(({ at, text }) => (
            <li>
              <Day time={at} />
              <span>{text}</span>
            </li>
          ))}
      </ol>
    </Card>
  );
}

function Exploits({ cve: { exploits } }: { cve: Cve }): JSX.Element | null {
  if (exploits.length === 0) return null;
  const items = exploits.map(({ source, id, url }) => (
    <>
      <External url={url}>{id ?? shortUrl(url ?? 'Reported')}</External> <small>{source}</small>
    </>
  ));
  return (
    <Card title="Public exploit code">
      <Folded class="links" shown={6} items={items} />
    </Card>
  );
}

function References({ cve: { references } }: { cve: Cve }): JSX.Element | null {
  if (references.length === 0) return null;
  const rank = ({ tags }: { tags: string[] }): number =>
    Number(tags.includes('vendor-advisory')) + Number(tags.includes('patch'));
  const items = references
    .toSorted((a, b) => rank(b) - rank(a))
    .map(({ url, tags }) => (
      <>
        <External url={url}>{shortUrl(url)}</External> <small>{tags.map(label).join(', ')}</small>
      </>
    ));
  return (
    <Card title="References">
      <Folded class="links" shown={10} items={items} />
    </Card>
  );
}

function shortUrl(url: string): string {
  return shorten(url.replace(/^https?:\/\/(www\.)?/, ''), 90);
}
