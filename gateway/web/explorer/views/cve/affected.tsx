import type { JSX } from 'hono/jsx/jsx-runtime';
import type { AffectedEntry, Cve, Statement } from '../../../../../shared/contract/feeds/cves/schema.ts';
import { counted, shorten } from '../../../../../shared/text.ts';
import { safeFixesIn } from '../../../../../shared/versions/fixed-versions.ts';
import { reconcile } from '../../../../../shared/versions/reconcile.ts';
import { formatVersionRange } from '../../../../../shared/versions/version-range.ts';
import type { Address } from '../../address.ts';
import { productLink } from '../../links.ts';
import { Parts } from '../../parts/list.tsx';
import { Card, Folded, Nothing, Versions } from '../../parts/values.tsx';
import { productName } from '../../wording.ts';
import { bySpeaker, spanOf } from './speakers.ts';

const PRODUCTS_PER_PART = 12;

export function fixesOf({ statements }: AffectedEntry): string[] {
  return safeFixesIn(reconcile(statements));
}

export function Affected({ cve: { affected, state }, address }: { cve: Cve; address: Address }): JSX.Element | null {
  if (state === 'rejected') return null;
  return (
    <div id="affected">
      <Card title={`Affected: ${counted(affected.length, 'product')}`}>
        {affected.length === 0 && <Nothing>No source names a product yet.</Nothing>}
        <Parts
          of={affected}
          size={PRODUCTS_PER_PART}
          address={address}
          fragment="#affected"
          draw={(entry) => <Product entry={entry} />}
        />
        <p class="footnote">
          To judge your own versions without sending them anywhere, run <code>threatseal check</code>.
        </p>
      </Card>
    </div>
  );
}

function Product({ entry }: { entry: AffectedEntry }): JSX.Element {
  const speakers = bySpeaker(entry.statements);
  const stated = new Set(speakers.map(({ span }) => span).filter(Boolean));
  const fixes = fixesOf(entry);
  const combined = spanOf(entry.statements);
  const agreeing = speakers.filter(({ span }) => span && span === combined);
  const others = speakers.filter(
    (one) => !agreeing.includes(one) && one.statements.some(({ ranges }) => one.span || ranges.length > 0),
  );
  const named = (agreeing.length > 0 ? agreeing : speakers).map(({ name }) => name);
  return (
    <article class="product">
      <h3>
        <a href={productLink(entry)}>{productName(entry)}</a> <small>{`per ${named.join(', ')} `}</small>
        {stated.size > 1 && <span class="badge medium">Sources differ</span>}
      </h3>
      <dl class="ranges">
        <dt>Affected</dt>
        <dd>
          <Versions range={entry.versionRange} />
        </dd>
        {fixes.length > 0 && <dt>Fixed in</dt>}
        {fixes.length > 0 && (
          <dd>
            <Folded class="versions fixes" shown={12} items={fixes} />
          </dd>
        )}
        {others.map(({ name, statements, span }) => (
          <>
            <dt class="said">{name}</dt>
            <dd class={span ? 'said differs' : 'said'}>
              <Said statements={statements} />
            </dd>
          </>
        ))}
      </dl>
    </article>
  );
}

/** What one source calls affected: as versions if they can be read, and otherwise in its own words. */
function Said({ statements }: { statements: Statement[] }): JSX.Element {
  const range = formatVersionRange(statements);
  if (range) return <Versions range={range} />;
  const ranges = statements.flatMap((statement) => statement.ranges);
  const written = new Set(ranges.map(({ raw, status }) => `${shorten(raw, 200)} (${status})`));
  return <Folded class="versions" shown={3} items={[...written]} />;
}
