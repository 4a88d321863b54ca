import { isAPIError } from 'better-auth/api';
import { refuse, ThreatsealError } from '../../shared/errors.ts';
import { actAs } from './access.ts';
import type { Identity } from './auth.ts';
import type { MailSettings } from './settings.ts';
import type { Account } from './store.ts';
import { newToken } from './tokens.ts';

const SMTP_TIMEOUT_MS = 15_000;
const RESET_MS = 3_600_000;
const EXPIRED_LINK = 'This link has expired or has been used. Ask for a new one.';

export async function requirePassword(identity: Identity, account: Account, password: string): Promise<void> {
  const stored = await identity.store.passwords.findOne({ userId: account._id });
  if (stored && (await identity.hashing.verify({ hash: stored.password, password }))) return;
  refuse('Your current password is wrong.');
}

/** Sets a new password, and revokes the account's sessions and reset links, all or nothing. */
export async function changePassword(identity: Identity, account: Account, password: string): Promise<void> {
  const change = { password: await identity.hashing.hash(password), updatedAt: new Date() };
  await actAs(identity.store, account, async ({ passwords, sessions, resets, session }) => {
    await passwords.updateOne({ userId: account._id }, { $set: change }, { session });
    await sessions.deleteMany({ userId: account._id }, { session });
    await resets.deleteMany({ value: account._id }, { session });
  });
}

/** The link works once, for an hour, and replaces any earlier one. */
export async function createResetLink(identity: Identity, account: Account, origin: string): Promise<string> {
  await identity.store.resets.deleteMany({ value: account._id });
  return (await addResetLink(identity, account, origin)).link;
}

async function addResetLink(
  identity: Identity,
  account: Account,
  origin: string,
): Promise<{ link: string; expiresAt: Date }> {
  const token = newToken();
  const expiresAt = new Date(Date.now() + RESET_MS);
  await identity.records.createVerificationValue({ identifier: resetIdentifier(token), value: account._id, expiresAt });
  return { link: `${origin}/account/reset?token=${token}`, expiresAt };
}

export async function requireResetAccount(identity: Identity, token: string): Promise<Account> {
  const reset = await identity.records.findVerificationValue(resetIdentifier(token));
  const isLive = reset && reset.expiresAt > new Date();
  const account = isLive && (await identity.store.accounts.findOne({ _id: reset.value, disabledAt: null }));
  if (!account) throw new ThreatsealError('not_found', EXPIRED_LINK);
  return account;
}

/** Sets a new password from a reset link, and ends every session and other reset link of the account. */
export async function resetPassword(
  identity: Identity,
  account: Account,
  token: string,
  newPassword: string,
): Promise<void> {
  await identity.api.resetPassword({ body: { token, newPassword } }).catch((error) => {
    throw isAPIError(error) && error.statusCode < 500 ? new ThreatsealError('not_found', EXPIRED_LINK) : error;
  });
  await identity.store.resets.deleteMany({ value: account._id });
}

/** The identifier under which better-auth looks up a reset token. */
function resetIdentifier(token: string): string {
  return `reset-password:${token}`;
}

/** Earlier links end only once the mail server has taken the new one. */
export async function mailResetLink(identity: Identity, account: Account, mail: MailSettings): Promise<void> {
  const { createTransport } = await import('nodemailer');
  const { link, expiresAt } = await addResetLink(identity, account, mail.origin);
  const timeouts = {
    connectionTimeout: SMTP_TIMEOUT_MS,
    greetingTimeout: SMTP_TIMEOUT_MS,
    socketTimeout: SMTP_TIMEOUT_MS,
  };
  await createTransport({ url: mail.url, ...timeouts }).sendMail({
    from: mail.from,
    to: account.email,
    subject: 'Reset your Threatseal password',
    text: [
      'Open this link to choose a new password. It works once, for an hour.',
      link,
      'If you did not ask for it, ignore this message: nothing has changed.',
    ].join('\n\n'),
  });
  await identity.store.resets.deleteMany({ value: account._id, expiresAt: { $lt: expiresAt } });
}
