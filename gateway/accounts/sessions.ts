import { isAPIError } from 'better-auth/api';
import { refuse, ThreatsealError } from '../../shared/errors.ts';
import { type Identity, PASSWORD_LENGTH } from './auth.ts';
import type { Account } from './store.ts';
import { digest, newToken } from './tokens.ts';

/** Returns the session token. */
export async function signUp(identity: Identity, email: string, password: string): Promise<string> {
  try {
    const { token } = await identity.api.signUpEmail({ body: { email, password, name: '' } });
    return await hashSessionToken(identity, token as string);
  } catch (cause) {
    if (!isAPIError(cause)) throw cause;
    if (await identity.store.accounts.findOne({ email }))
      refuse('That address has an account already. Sign in instead.');
    throw new ThreatsealError('unavailable', 'The account could not be stored.', { cause });
  }
}

/**
 * Returns the session token. An unknown e-mail address takes the same time and gets the same error as a wrong password.
 */
export async function signIn(identity: Identity, email: string, password: string): Promise<string> {
  const wrong = new ThreatsealError('bad_input', 'The e-mail address or the password is wrong.');
  if (password.length > PASSWORD_LENGTH.max) throw wrong;
  const before = await identity.records.findUserByEmail(email, { includeAccounts: true });
  const opened = await identity.api.signInEmail({ body: { email, password } }).catch((error) => {
    throw isAPIError(error) && error.statusCode < 500 ? wrong : error;
  });
  // Reject the sign-in if the password changed while this one was queued for hashing.
  const stored = await identity.store.passwords.findOne({ userId: opened.user.id });
  const isStale = stored?.password !== before?.accounts[0]?.password;
  if (!isStale && (await findEnabled(identity, opened.user.id))) return hashSessionToken(identity, opened.token);
  await identity.records.deleteSession(opened.token);
  throw isStale ? wrong : new ThreatsealError('permission_denied', 'This account is disabled. Ask the operator why.');
}

export async function startSession(identity: Identity, accountId: string): Promise<string> {
  return hashSessionToken(identity, (await identity.records.createSession(accountId)).token);
}

export async function findSignedIn(identity: Identity, token: string): Promise<Account | null> {
  const found = await identity.records.findSession(digest('session', token));
  return found && found.session.expiresAt > new Date() ? findEnabled(identity, found.user.id) : null;
}

export function signOut(identity: Identity, token: string): Promise<void> {
  return identity.records.deleteSession(digest('session', token));
}

/**
 * better-auth stores session tokens in plain text. Replace the stored one with the hash of a new token, which only the
 * browser keeps.
 */
async function hashSessionToken(identity: Identity, storedToken: string): Promise<string> {
  const token = newToken();
  await identity.records.updateSession(storedToken, { token: digest('session', token) });
  return token;
}

function findEnabled({ store }: Identity, id: string): Promise<Account | null> {
  return store.accounts.findOne({ _id: id, disabledAt: null });
}
