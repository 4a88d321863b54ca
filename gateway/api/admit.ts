import { PERMISSION_NAMES, type Permission } from '../../shared/contract/permissions.ts';
import { ThreatsealError } from '../../shared/errors.ts';
import type { ApiKey } from '../../shared/server/api-keys.ts';
import type { HttpRequest } from '../http/exchange.ts';
import type { FindKey } from './key-cache.ts';
import type { Admission, Charge, Limiter } from './limiter.ts';

const KEYLESS_PER_MINUTE = 300;

export interface Gatekeepers {
  findKey: FindKey;
  limiter: Limiter;
}

/** The caller's counters, and the reason if the request may not go on. */
export interface Pass {
  admission: Admission;
  denial: ThreatsealError | null;
}

/** Checks the key and counts the request. Throws for a key that is missing or not valid, which has no counters. */
export async function admitKey(
  request: HttpRequest,
  needs: Permission | null,
  gate: Gatekeepers,
  cost: Charge['spends'] = 'request',
): Promise<Pass> {
  const key = await authenticate(request, gate.findKey);
  const lacking = needs && !key.classes.includes(needs) ? needs : null;
  const spends = lacking ? 'nothing' : cost;
  const pass = await count({ caller: key._id, perMinute: key.per_minute, perDay: key.per_day, spends }, gate.limiter);
  if (!lacking) return pass;
  const message = `This key lacks the permission class ${PERMISSION_NAMES[lacking]} (${lacking}).`;
  return { ...pass, denial: new ThreatsealError('permission_denied', message) };
}

/** For a route that needs no key. */
export function admitAddress(request: HttpRequest, gate: Gatekeepers): Promise<Pass> {
  const caller = `address:${request.address()}`;
  return count({ caller, perMinute: KEYLESS_PER_MINUTE, perDay: null, spends: 'request' }, gate.limiter);
}

async function authenticate(request: HttpRequest, findKey: FindKey): Promise<ApiKey> {
  const secret = request.headers['x-api-key']?.trim();
  if (!secret) throw new ThreatsealError('missing_api_key', 'Send your API key in the x-api-key header.');
  let key: ApiKey | null;
  try {
    key = await findKey(secret);
  } catch (cause) {
    throw new ThreatsealError('unavailable', 'The database is not answering, so the key cannot be checked.', { cause });
  }
  if (!key) throw new ThreatsealError('invalid_api_key', 'This API key is not known.');
  if (key.revoked_at) throw new ThreatsealError('revoked_api_key', 'This API key has been revoked.');
  return key;
}

async function count(charge: Charge, limiter: Limiter): Promise<Pass> {
  let admission: Admission;
  try {
    admission = await limiter.charge(charge);
  } catch (cause) {
    throw new ThreatsealError('unavailable', 'Redis is not answering, so limits cannot be checked.', { cause });
  }
  if (!admission.refusal) return { admission, denial: null };
  const message =
    admission.refusal === 'quota_exceeded'
      ? `The quota of ${charge.perDay} requests a day is spent. It starts again at midnight UTC.`
      : `The limit of ${charge.perMinute} requests in any 60 seconds is spent.`;
  return { admission, denial: new ThreatsealError(admission.refusal, message) };
}
