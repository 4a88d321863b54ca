import type { Child, PropsWithChildren } from 'hono/jsx';
import type { JSX } from 'hono/jsx/jsx-runtime';
import type { Severity } from '../../../../shared/contract/feeds/cves/schema.ts';
import { formatCount } from '../../../../shared/text.ts';
import { recordLink } from '../address.ts';
import { isWebAddress } from '../links.ts';
import { label } from '../wording.ts';

export function SeverityBadge({ severity, score }: { severity: Severity; score?: number }): JSX.Element {
  return (
    <span class={`badge ${severity.toLowerCase()}`}>
      {score !== undefined && <b>{`${score.toFixed(1)} `}</b>}
      {severity === 'UNKNOWN' ? 'Unscored' : label(severity)}
    </span>
  );
}

export function Day({ time }: { time: string | null }): JSX.Element {
  return time ? <time datetime={time}>{time.slice(0, 10)}</time> : <span class="muted">Undated</span>;
}

/** A link to upstream. An address that is not http(s) leaves plain text. */
export function External({ url, children }: PropsWithChildren<{ url: string | null }>): JSX.Element {
  if (!isWebAddress(url)) return <span>{children}</span>;
  return (
    <a href={url} rel="noreferrer nofollow">
      {children}
    </a>
  );
}

/** The first few things, and a count of the others. */
export function Some({ of, most }: { of: Child[]; most: number }): JSX.Element {
  return (
    <>
      {of.slice(0, most).map((thing, at) => (
        <>
          {at > 0 && ', '}
          {thing}
        </>
      ))}
      {of.length > most && ` and ${formatCount(of.length - most)} more`}
    </>
  );
}

export function RecordLinks({ section, ids, most }: { section: string; ids: string[]; most: number }): JSX.Element {
  const links = ids.map((id) => (
    <a class="id" href={recordLink(section, id)}>
      {id}
    </a>
  ));
  return <Some of={links} most={most} />;
}

/** A list whose first items show, and whose others unfold. */
export function Folded({ items, shown, class: name }: { items: Child[]; shown: number; class: string }): JSX.Element {
  const listOf = (some: Child[]): JSX.Element => (
    <ul class={name}>
      {some.map((item) => (
        <li>{item}</li>
      ))}
    </ul>
  );
  return (
    <>
      {listOf(items.slice(0, shown))}
      {items.length > shown && (
        <details class="more">
          <summary>{`${formatCount(items.length - shown)} more`}</summary>
          {listOf(items.slice(shown))}
        </details>
      )}
    </>
  );
}

/** A `versionRange`, one interval to a box. */
export function Versions({ range }: { range: string | null }): JSX.Element {
  if (range === null) return <span class="muted">No readable versions</span>;
  const intervals = range.split(' || ').map((term) => (term === '*' ? 'All versions' : term.replace(/^=/, '')));
  return <Folded class="versions" shown={12} items={intervals} />;
}

interface CardProps {
  title: string;
  note?: string;
  more?: readonly [href: string, text: string];
}

export function Card({ title, note, more, children }: PropsWithChildren<CardProps>): JSX.Element {
  return (
    <section class="box">
      <header class="box-head">
        <h2>{title}</h2>
        {more && <a href={more[0]}>{more[1]}</a>}
        {note && <small>{note}</small>}
      </header>
      {children}
    </section>
  );
}

/** Named values. One that is empty is left out. */
export function Facts({ of }: { of: Array<[name: string, value: Child]> }): JSX.Element {
  return (
    <dl class="facts">
      {of
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export function Tiles({ of }: { of: Array<[name: string, value: number | string, href?: string]> }): JSX.Element {
  return (
    <ul class="tiles">
      {of.map(([name, value, href]) => {
        const figure = (
          <>
            <strong>{typeof value === 'number' ? formatCount(value) : value}</strong> {name}
          </>
        );
        return <li>{href ? <a href={href}>{figure}</a> : <span>{figure}</span>}</li>;
      })}
    </ul>
  );
}

export function Nothing({ children }: PropsWithChildren): JSX.Element {
  return <p class="nothing">{children}</p>;
}
