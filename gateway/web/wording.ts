import type { Permission } from '../../shared/contract/permissions.ts';
import type { Status } from '../../shared/contract/service.ts';
import { DAY_MS } from '../../shared/time.ts';

/** Success messages, selected by `?done=`, so that a URL cannot put its own text on a page. */
export const OUTCOMES = new Map([
  ['signed-out', 'You are signed out.'],
  ['mailed', 'If that address has an account, a link is on its way. It works for an hour.'],
  ['reset', 'Your password is set. Sign in with it.'],
  ['changed', 'Your password is changed, and every other device is signed out.'],
  ['deleted', 'Your account is deleted and its keys are revoked.'],
  ['revoked', 'The key is revoked.'],
  ['joined', 'You are a member of this organisation.'],
  ['left', 'You have left the organisation.'],
  ['removed', 'The member is removed.'],
  ['promoted', 'The member is now an owner.'],
  ['demoted', 'That owner is now a member.'],
  ['cancelled', 'The invitation is cancelled.'],
  ['dissolved', 'The organisation is deleted and its keys are revoked.'],
]);

/** Like `OUTCOMES`, for a form that did nothing. */
export const SETBACKS = new Map([
  ['expired', 'Your session had ended, so that form was not carried out. Sign in, then send it again.'],
  ['shown', 'That key was created already, and is shown only once. If you did not copy it, choose Replace.'],
  [
    'invited',
    'That invitation was created already, and its link is shown only once. If you did not copy it, cancel it and create another.',
  ],
]);

/** How to learn whether a form that got no answer took effect, by the path that it was posted to. */
const CHECKS: Array<[RegExp, string]> = [
  [/\/(settings|reset)$/, 'If your old password stops working, sign in with the new one.'],
  [/\/settings\/delete$/, 'If you can no longer sign in, the account is deleted.'],
  [/\/keys$/, 'If the key appears in your list, choose Replace to get one that you can copy.'],
  [/\/replace$/, 'The old key may stop working. Replace it again to get one that you can copy.'],
  [/\/invitations$/, 'If a new invitation appears in the list, cancel it and create another.'],
  [/\/sign-up$/, 'If the address turns out to have an account, sign in with the password that you chose.'],
  [/\/(sign-in|sign-out|forgot)$/, 'It is safe to send it again.'],
];

/** What to tell someone whose form failed on our side. A write that was sent to the database cannot be called back. */
export function adviceOnFailedForm(path: string, isBegun: boolean): string {
  if (!isBegun) return 'Nothing was changed. Try again in a moment.';
  const check = CHECKS.find(([pattern]) => pattern.test(path))?.[1] ?? 'Check your account before you send it again.';
  return `The form may have taken effect, or may still do so. ${check}`;
}

export const CLASS_MEANINGS: Record<Permission, string> = {
  feed: 'Lists and search',
  detail: 'Single CVEs and advisories',
  changes: 'The change feed',
  snapshot: 'The full snapshot',
};

const UNITS = [
  ['day', DAY_MS],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

const relative = new Intl.RelativeTimeFormat('en');

export function utc(time: Date): string {
  return `${time.toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}

/** What is amiss with a source, if anything. */
export function sourceState({ enabled, last_error, warnings }: Status['sources'][number]): string | null {
  if (!enabled) return 'Sync off';
  if (last_error) return last_error.startsWith('Waiting') ? 'Waits for a setting' : 'Last sync failed';
  return warnings.length > 0 ? 'Partly loaded' : null;
}

export function ago(time: Date, now: number): string {
  const elapsed = now - time.getTime();
  const unit = UNITS.find(([, length]) => elapsed >= length);
  return unit ? relative.format(-Math.floor(elapsed / unit[1]), unit[0]) : 'Just now';
}
