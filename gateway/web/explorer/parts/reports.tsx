import type { Child } from 'hono/jsx';
import type { JSX } from 'hono/jsx/jsx-runtime';
import type { AdvisoryItem } from '../../../../shared/contract/feeds/advisories/schema.ts';
import type { Breach } from '../../../../shared/contract/feeds/breaches/schema.ts';
import type { NewsItem } from '../../../../shared/contract/feeds/news/schema.ts';
import type { PackageAdvisoryItem } from '../../../../shared/contract/feeds/package-advisories/schema.ts';
import { formatCount, shorten, sortedUnique } from '../../../../shared/text.ts';
import { recordLink } from '../address.ts';
import { breachDoubts, countryName, label } from '../wording.ts';
import { Day, External, Nothing, RecordLinks, SeverityBadge, Some } from './values.tsx';

const EXCERPT_LENGTH = 260;

/** `isBrief` leaves out the excerpts. */
interface Items<Item> {
  items: Item[];
  isBrief?: boolean;
}

interface Story {
  id: string;
  title: Child;
  time: string | null;
  /** Short facts under the title. An empty one is left out. */
  facts: Child[];
  excerpt: string | null;
  lang?: string;
}

function Stories({ items, isBrief }: Items<Story>): JSX.Element {
  if (items.length === 0) return <Nothing>None in this catalogue.</Nothing>;
  return (
    <ul class="stories">
      {items.map(({ id, title, time, facts, excerpt, lang }) => (
        <li id={id}>
          <p class="title">{title}</p>
          {!isBrief && excerpt && <p lang={lang}>{shorten(excerpt, EXCERPT_LENGTH)}</p>}
          <p class="byline">
            <Day time={time} />
            {facts.filter(Boolean).map((fact) => (
              <span>{fact}</span>
            ))}
          </p>
        </li>
      ))}
    </ul>
  );
}

function cveLinks(ids: string[]): Child {
  return ids.length > 0 && <RecordLinks section="cves" ids={ids} most={3} />;
}

export function NewsList({ items, isBrief }: Items<NewsItem>): JSX.Element {
  const stories = items.map(({ id, title, url, published_at, publisher, cves, summary }) => ({
    id,
    title: <External url={url}>{title}</External>,
    time: published_at,
    facts: [publisher, cveLinks(cves)],
    excerpt: summary,
  }));
  return <Stories items={stories} isBrief={isBrief} />;
}

export function BreachList({ items, isBrief }: Items<Breach>): JSX.Element {
  const stories = items.map((breach) => ({
    id: breach.id,
    title: (
      <>
        <External url={breach.url}>{breach.organization}</External>{' '}
        {breachDoubts(breach).map((doubt) => (
          <span class="badge medium">{label(doubt)}</span>
        ))}
      </>
    ),
    time: breach.disclosed_at,
    facts: [
      breach.source.toUpperCase(),
      breach.records_affected && `${formatCount(breach.records_affected)} affected`,
      ...(isBrief
        ? []
        : [
            breach.domain,
            breach.country && countryName(breach.country),
            breach.data_classes.length > 0 && <Some of={breach.data_classes} most={3} />,
          ]),
    ],
    excerpt: breach.summary,
    lang: breach.source === 'kvkk' ? 'tr' : undefined,
  }));
  return <Stories items={stories} isBrief={isBrief} />;
}

export function AdvisoryList({ items, isBrief }: Items<AdvisoryItem>): JSX.Element {
  const stories = items.map(({ id, title, severity, publisher, published_at, cves, summary }) => ({
    id,
    title: (
      <>
        <a href={recordLink('advisories', id)}>{title}</a>{' '}
        {severity !== 'UNKNOWN' && <SeverityBadge severity={severity} />}
      </>
    ),
    time: published_at,
    facts: [id, publisher, !isBrief && cveLinks(cves)],
    excerpt: summary,
  }));
  return <Stories items={stories} isBrief={isBrief} />;
}

export function PackageList({ items, isBrief }: Items<PackageAdvisoryItem>): JSX.Element {
  const stories = items.map(({ id, affected, severity, cvss, malicious, published_at, cves, summary }) => ({
    id,
    title: (
      <>
        <a href={recordLink('package-advisories', id)}>
          {affected.length > 0 ? <Some of={sortedUnique(affected.map(({ name }) => name))} most={2} /> : id}
        </a>{' '}
        {malicious && <span class="badge solid">Malware</span>}
        {severity !== 'UNKNOWN' && <SeverityBadge severity={severity} score={cvss?.score} />}
      </>
    ),
    time: published_at,
    facts: [
      id,
      <Some of={sortedUnique(affected.map(({ ecosystem }) => ecosystem))} most={3} />,
      isBrief ? shorten(affected[0]?.versionRange ?? '', 60) : cveLinks(cves),
    ],
    excerpt: summary,
  }));
  return <Stories items={stories} isBrief={isBrief} />;
}
