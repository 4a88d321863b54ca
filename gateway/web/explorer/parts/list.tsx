import type { Child, PropsWithChildren } from 'hono/jsx';
import type { JSX } from 'hono/jsx/jsx-runtime';
import type { List } from '../../../../shared/contract/envelope.ts';
import type { FacetCount } from '../../../../shared/contract/facets.ts';
import { ThreatsealError } from '../../../../shared/errors.ts';
import { counted, formatCount } from '../../../../shared/text.ts';
import { type Address, edited, linkTo } from '../address.ts';
import type { Drawn } from '../view.ts';
import { label } from '../wording.ts';
import { type Bar, Bars } from './charts.tsx';
import { Nothing } from './values.tsx';

/** A field of a filter form: free text, or one of `options`. */
export interface Filter {
  name: string;
  label: string;
  example?: string;
  options?: Array<[value: string, text: string]>;
}

export const SINCE: Filter = {
  name: 'since',
  label: 'Period',
  options: [
    ['', 'Any time'],
    ['24h', 'Last 24 hours'],
    ['7d', 'Last 7 days'],
    ['30d', 'Last 30 days'],
    ['365d', 'Last year'],
  ],
};

const NOT_FILTERS = ['page', 'facets'];

interface ListPage<Answer> {
  title: string;
  lead?: string;
  address: Address;
  filters: Filter[];
  help?: Child;
  answer: Answer | ThreatsealError;
  noun: [one: string, many?: string];
  rows(answer: Answer): Child;
  aside?(answer: Answer): Child;
}

/** A list's page: its filters, then either their error or the records, with counts beside them. */
export function drawList<Answer extends List<unknown> & { hints?: string[] }>(page: ListPage<Answer>): Drawn {
  const { title, lead, address, answer } = page;
  const form = (
    <Filters address={address} filters={page.filters}>
      {answer instanceof ThreatsealError && <Problem error={answer} query={address.query.q ?? ''} />}
      {page.help}
    </Filters>
  );
  if (answer instanceof ThreatsealError) return { title, lead, content: form, isRefused: true };
  const aside = answer.total > 0 && page.aside?.(answer);
  const content = (
    <>
      {form}
      <div class={aside ? 'split' : undefined}>
        <Results address={address} list={answer} noun={page.noun}>
          {page.rows(answer)}
        </Results>
        {aside && (
          <aside id="facets" class="box facets" aria-label="Counts over all matches">
            {aside}
          </aside>
        )}
      </div>
    </>
  );
  return { title, lead, content };
}

function Filters({
  address,
  filters,
  children,
}: PropsWithChildren<Pick<ListPage<never>, 'address' | 'filters'>>): JSX.Element {
  const others = Object.entries(address.query).filter(
    ([name]) => !NOT_FILTERS.includes(name) && !filters.some((filter) => filter.name === name),
  );
  return (
    <form class="filters" action={linkTo(address.path)}>
      <div class="fields">
        {filters.map((filter) => (
          <Field {...filter} value={address.query[filter.name] ?? ''} />
        ))}
        <button type="submit" class="primary">
          Apply
        </button>
      </div>
      {others.length > 0 && (
        <p class="tags">
          {others.map(([name, value]) => (
            <>
              <input type="hidden" name={name} value={value} />
              <a class="chip" href={edited(address, { [name]: undefined })}>
                <span class="unseen">Remove </span>
                {`${label(name)}: ${value}`}
              </a>
            </>
          ))}
        </p>
      )}
      {children}
    </form>
  );
}

function Field({ name, label: text, example, options, value }: Filter & { value: string }): JSX.Element {
  // An address may hold a value that the list does not offer.
  const offered = options?.some(([known]) => known === value) || !value ? options : options?.concat([[value, value]]);
  return (
    <div class={options ? 'field' : 'field grows'}>
      <label for={name}>{text}</label>
      {offered ? (
        <select id={name} name={name}>
          {offered.map(([option, shown]) => (
            <option value={option} selected={option === value}>
              {shown}
            </option>
          ))}
        </select>
      ) : (
        <input id={name} name={name} value={value} placeholder={example} spellcheck={false} autocapitalize="none" />
      )}
    </div>
  );
}

/** The API's message, and the query with the place that it names marked. */
function Problem({ error, query }: { error: ThreatsealError; query: string }): JSX.Element {
  const at = Number(/^In "q" at position (\d+)/.exec(error.message)?.[1]) - 1;
  const word = /^\S*/.exec(query.slice(at))?.[0] ?? '';
  return (
    <div class="note bad" role="alert">
      {at >= 0 && (
        <p class="marked">
          {query.slice(0, at)}
          <mark>{word || ' '}</mark>
          {query.slice(at + word.length)}
        </p>
      )}
      <p>{error.message}</p>
    </div>
  );
}

interface ResultsProps {
  address: Address;
  list: List<unknown> & { hints?: string[] };
  noun: [one: string, many?: string];
}

export function Results({ address, list, noun, children }: PropsWithChildren<ResultsProps>): JSX.Element {
  const { total, limit, page, items, hints = [] } = list;
  const empty = total > 0 ? 'This page is past the end of the list.' : 'Nothing matches.';
  return (
    <section class="box">
      <header class="box-head">
        <h2 id="total">{counted(total, ...noun)}</h2>
        <a class="to-facets" href="#facets">
          Narrow down
        </a>
      </header>
      {items.length > 0 ? children : <Nothing>{[empty, ...hints].join(' ')}</Nothing>}
      <Pager page={page} pages={Math.ceil(total / limit)} link={(to) => edited(address, { page: String(to) })} />
    </section>
  );
}

interface PartsProps<Item> {
  of: Item[];
  size: number;
  address: Address;
  /** Where a link to another part lands, such as `#affected`. */
  fragment?: string;
  draw(item: Item): Child;
}

/** The part of a record's long list that the address asks for, and links to the others. */
export function Parts<Item>({ of, size, address, fragment = '', draw }: PartsProps<Item>): JSX.Element {
  return (
    <>
      {of.slice((address.part - 1) * size, address.part * size).map((item) => draw(item))}
      <Pager
        page={address.part}
        pages={Math.ceil(of.length / size)}
        link={(part) => edited(address, { part: String(part) }) + fragment}
      />
    </>
  );
}

function Pager({ page, pages, link }: { page: number; pages: number; link(page: number): string }): JSX.Element | null {
  if (pages === 0 || (pages === 1 && page === 1)) return null;
  return (
    <nav class="pager" aria-label="Pages">
      <small>{`Page ${formatCount(page)} of ${formatCount(pages)}`}</small>
      {page > 1 && (
        <a class="button small" rel="prev" href={link(Math.min(pages, page - 1))}>
          Previous
        </a>
      )}
      {page < pages && (
        <a class="button small" rel="next" href={link(page + 1)}>
          Next
        </a>
      )}
    </nav>
  );
}

export function Facet({ title, note, bars }: { title: string; note?: string; bars: Bar[] }): JSX.Element | null {
  if (bars.length === 0) return null;
  return (
    <section>
      <h2>{title}</h2>
      {note && <small>{note}</small>}
      <Bars of={bars} />
    </section>
  );
}

/** Bars that set the parameter `name`, or lift it where it is set already. */
export function filterBars(
  address: Address,
  name: string,
  counts: FacetCount[] = [],
  show = (value: string) => value,
): Bar[] {
  return counts.map(({ value, count: number }) => {
    const isChosen = address.query[name] === value;
    return { name: show(value), count: number, isChosen, href: edited(address, { [name]: isChosen ? '' : value }) };
  });
}
