import type { JSX } from 'hono/jsx/jsx-runtime';
import { FEEDS, type Feed, type Notice } from '../../../shared/contract/feeds/names.ts';
import { BASE_PATH } from '../../../shared/contract/routes.ts';
import type { Status } from '../../../shared/contract/service.ts';
import { NOTICES } from '../../../shared/contract/sources.ts';
import { formatCount } from '../../../shared/text.ts';
import type { AccountSettings } from '../../accounts/settings.ts';
import { canSignUp } from '../account/routes/entry.tsx';
import { Ago } from '../account/views/parts.tsx';
import { Layout, useVisit } from '../layout.tsx';
import { show } from '../respond.tsx';
import { EXPLORER_PATH, KEYS_PATH, type Pages } from '../visit.ts';
import { sourceState } from '../wording.ts';
import type { Overview, ReadOverview } from './overview.ts';
import { SampleNote } from './sample-note.tsx';

/**
 * Each feed's title, and the sources that create its records. Sources that only add detail do not count towards its
 * freshness.
 */
const FEED_FACTS: Record<Feed, { title: string; sources: string[] }> = {
  cves: { title: 'Vulnerabilities', sources: ['cvelist', 'nvd', 'kev'] },
  news: { title: 'News', sources: ['news'] },
  incidents: { title: 'Ransomware incidents', sources: ['ransomlook', 'ransomware-live', 'ransomfeed'] },
  breaches: { title: 'Breach notices', sources: ['kvkk', 'sec', 'hibp'] },
  gangs: { title: 'Ransomware gangs', sources: ['misp', 'vuln-matrix', 'ransomlook', 'ransomware-live', 'ransomfeed'] },
  advisories: { title: 'Advisories', sources: ['csaf', 'cisa-advisories'] },
  'package-advisories': { title: 'Package advisories', sources: ['osv'] },
};

export function routeLanding(pages: Pages, readOverview: ReadOverview, settings: AccountSettings): void {
  pages.get('/', async (visit) => {
    const [overview, isOpen] = await Promise.all([readOverview(visit.var.cluster), canSignUp(visit, settings)]);
    return show(visit, <LandingPage {...overview} isOpen={isOpen} />);
  });
}

function LandingPage({ status, samples, isOpen }: Overview & { isOpen: boolean }): JSX.Element {
  const { visitor, cluster } = useVisit().var;
  const { hasExplorer } = useVisit().env;
  const isNewcomer = isOpen && !visitor;
  return (
    <Layout title="Signed threat intelligence" shape="bare">
      <section class="hero">
        <h1>Threat intelligence you can verify</h1>
        <p class="lead">
          Vulnerabilities, ransomware activity, breach notices, advisories and news in one read-only API, over REST and
          MCP. Every answer is signed, so you can check it offline.{isOpen && ' Free, with no card and no approval.'}
        </p>
        <div class="actions">
          <a class="button primary" href={isNewcomer ? '/account/sign-up' : KEYS_PATH}>
            {isNewcomer ? 'Get a free key' : 'Your API keys'}
          </a>
          {hasExplorer && (
            <a class="button" href={EXPLORER_PATH}>
              Explore the data
            </a>
          )}
          <a class="button" href="/docs">
            API reference
          </a>
        </div>
      </section>
      <SampleNote feeds={samples} />
      <h2>Feeds</h2>
      {status ? (
        <Feeds status={status} samples={samples} />
      ) : (
        <p class="note warn">Freshness is not known right now: no query worker is answering.</p>
      )}
      <h2>Signing key</h2>
      <div class="panel">
        <p>
          {cluster.signingKeyId ? (
            <>
              Ed25519, with the id <code>{cluster.signingKeyId}</code>
            </>
          ) : (
            'Its id is not known right now.'
          )}
        </p>
        <p class="muted">
          Fetch <a href={`${BASE_PATH}/intel/public-key`}>the public key</a> once, compare its id with this one, and pin
          it.
        </p>
      </div>
      <h2 id="sources">Sources and credits</h2>
      <ul class="panel list">
        {NOTICES.map((notice) => (
          <Credit notice={notice} source={status?.sources.find(({ name }) => name === notice.source)} />
        ))}
      </ul>
    </Layout>
  );
}

function Feeds({ status, samples }: { status: Status; samples: Feed[] }): JSX.Element {
  return (
    <ul class="feeds">
      {FEEDS.map((feed) => {
        const { title, sources } = FEED_FACTS[feed];
        const times = status.sources.flatMap(
          ({ name, last_success_at }) => (sources.includes(name) && last_success_at) || [],
        );
        return (
          <li class="panel">
            {title}
            <strong>{formatCount(status.counts[feed] ?? 0)}</strong>
            {samples.includes(feed) ? <small>Sample</small> : <Freshness time={times.sort().at(-1)} />}
          </li>
        );
      })}
    </ul>
  );
}

function Credit({ notice, source }: { notice: Notice; source: Status['sources'][number] | undefined }): JSX.Element {
  const state = source && sourceState(source);
  return (
    <li>
      <div class="row">
        <span class="tags">
          <a href={notice.url} rel="noreferrer">
            {notice.source}
          </a>
          {state && <span class={state.endsWith('failed') ? 'tag bad' : 'tag'}>{state}</span>}
        </span>
        {source && <Freshness time={source.last_success_at} />}
      </div>
      <small>
        {notice.text} Terms: {notice.licence}
      </small>
    </li>
  );
}

function Freshness({ time }: { time: string | null | undefined }): JSX.Element {
  return (
    <small>
      {time ? (
        <>
          Updated: <Ago time={new Date(time)} />
        </>
      ) : (
        'Not updated yet'
      )}
    </small>
  );
}
