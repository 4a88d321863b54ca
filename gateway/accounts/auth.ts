import type { Auth, BetterAuthOptions } from 'better-auth';
import { mongodbAdapter } from 'better-auth/adapters/mongodb';
import { betterAuth } from 'better-auth/minimal';
import type { Hashing } from './hashing.ts';
import { createHashing } from './hashing.ts';
import type { Store } from './store.ts';
import { newId, newToken } from './tokens.ts';

export const SESSION_SECONDS = 14 * 86_400;
export const PASSWORD_LENGTH = { min: 10, max: 128 };

export interface Identity {
  store: Store;
  api: Auth['api'];
  records: Awaited<Auth['$context']>['internalAdapter'];
  hashing: Hashing;
}

/** better-auth as a library: none of its HTTP routes is served, and none of its cookies is sent. */
export async function openIdentity(store: Store): Promise<Identity> {
  const hashing = createHashing();
  const auth = betterAuth<BetterAuthOptions>({
    database: mongodbAdapter(store.db, { client: store.db.client }),
    // `baseURL` and `secret` affect only better-auth's unused cookies and links, so gateways need not share them.
    baseURL: 'http://localhost',
    secret: newToken(),
    telemetry: { enabled: false },
    logger: { disabled: true },
    advanced: { database: { generateId: () => newId('acc') } },
    user: { modelName: store.accounts.collectionName },
    account: { modelName: store.passwords.collectionName },
    session: { modelName: store.sessions.collectionName, expiresIn: SESSION_SECONDS },
    verification: { modelName: store.resets.collectionName, storeIdentifier: 'hashed' },
    emailAndPassword: {
      enabled: true,
      minPasswordLength: PASSWORD_LENGTH.min,
      maxPasswordLength: PASSWORD_LENGTH.max,
      revokeSessionsOnPasswordReset: true,
      password: hashing,
    },
  });
  return { store, api: auth.api, records: (await auth.$context).internalAdapter, hashing };
}
