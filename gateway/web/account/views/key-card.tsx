import type { PropsWithChildren } from 'hono/jsx';
import type { JSX } from 'hono/jsx/jsx-runtime';
import { PERMISSION_NAMES } from '../../../../shared/contract/permissions.ts';
import type { Usage } from '../../../../shared/server/stores/usage.ts';
import { formatCount } from '../../../../shared/text.ts';
import { holdsSlot, type KeyInUse } from '../../../accounts/slots.ts';
import { KEYS_PATH } from '../../visit.ts';
import { CLASS_MEANINGS } from '../../wording.ts';
import { Ago } from './parts.tsx';

const BAR = { step: 10, width: 8, max: 40, min: 2 };

export function KeyCard({ apiKey: key, canManage }: { apiKey: KeyInUse; canManage: boolean }): JSX.Element {
  const { today, lastUsedAt } = key.usage;
  const path = `${KEYS_PATH}/${key._id}`;
  const isSpent = !key.revoked_at && today >= key.per_day;
  return (
    <article class={key.revoked_at ? 'key revoked' : 'key'}>
      <div class="row">
        <div class="tags">
          <h3>{key.name}</h3>
          <code>{key.prefix}…</code>
          <span class="tag">{key.kind === 'personal' ? 'Personal' : 'Organisation'}</span>
          {key.revoked_at && <span class="tag bad">{key.suspended ? 'Suspended' : 'Revoked'}</span>}
          {isSpent && <span class="tag bad">Quota spent</span>}
        </div>
        {canManage && !key.revoked_at && (
          <div class="actions">
            <a class="button small" href={`${path}/replace`} aria-label={`Replace ${key.name}`}>
              Replace
            </a>
            <a class="button small risky" href={`${path}/revoke`} aria-label={`Revoke ${key.name}`}>
              Revoke
            </a>
          </div>
        )}
      </div>
      <ul class="classes muted">
        {key.classes.map((permission) => (
          <li>
            <span lang="tr">{PERMISSION_NAMES[permission]}</span> ({CLASS_MEANINGS[permission]})
          </li>
        ))}
      </ul>
      <dl>
        <Figure label="Used today">{formatCount(today)}</Figure>
        <Figure label="Daily quota">{formatCount(key.per_day)}</Figure>
        <Figure label="Per minute">{formatCount(key.per_minute)}</Figure>
        <Figure label="Last used">{lastUsedAt ? <Ago time={lastUsedAt} /> : 'Never'}</Figure>
      </dl>
      {isSpent && <p class="note warn">Today's quota is spent. It starts again at midnight UTC.</p>}
      {!key.revoked_at && <UsageChart days={key.usage.days} />}
      {key.revoked_at && !key.suspended && holdsSlot(key) && (
        <small>It was used today, so it holds its slot until midnight UTC.</small>
      )}
    </article>
  );
}

function Figure({ label, children }: PropsWithChildren<{ label: string }>): JSX.Element {
  return (
    <div>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}

function UsageChart({ days }: Pick<Usage, 'days'>): JSX.Element {
  const peak = Math.max(...days.map((day) => day.requests));
  const total = days.reduce((sum, day) => sum + day.requests, 0);
  const summary = `Last ${days.length} days: ${formatCount(total)} in all, at most ${formatCount(peak)} a day`;
  const box = `0 0 ${(days.length - 1) * BAR.step + BAR.width} ${BAR.max}`;
  return (
    <figure>
      <svg viewBox={box} preserveAspectRatio="none" role="img" aria-label="Requests per day">
        {days.map(({ date, requests }, index) => {
          const height = BAR.min + Math.round((requests / (peak || 1)) * (BAR.max - BAR.min));
          return (
            <rect
              x={index * BAR.step}
              y={BAR.max - height}
              width={BAR.width}
              height={height}
              class={requests ? 'used' : 'idle'}
            >
              <title>{`${date}: ${formatCount(requests)}`}</title>
            </rect>
          );
        })}
      </svg>
      <figcaption class="row">
        <span>{summary}</span>
        <span>Today</span>
      </figcaption>
    </figure>
  );
}
