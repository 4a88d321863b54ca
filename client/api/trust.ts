import type { Manifest } from '../../shared/contract/envelope.ts';
import { hasCode } from '../../shared/errors.ts';
import { isObject } from '../../shared/is-object.ts';
import { ClientError } from '../errors.ts';
import { chainFrom, keyNamedBy } from '../verify/endorsements.ts';
import { DEFAULT_MAX_AGE_MS } from '../verify/expectations.ts';
import type { ParsedEnvelope } from '../verify/parse-envelope.ts';
import { onlyKey, parsePublicKey, type VerifyingKey } from '../verify/public-key.ts';
import { verifyEnvelope } from '../verify/signature.ts';
import { JustRetiredError } from './retry.ts';

/** Keeps the trusted key, in base64, from one run to the next. */
export interface KeyStore {
  load(): Promise<string | null>;
  save(publicKey: string): Promise<void>;
}

export interface Trust {
  /** The trusted key, if it has this id or has endorsed the key that has. Else `wrong_key`. */
  keyFor(keyId: string): Promise<VerifyingKey>;
  /** Stores the trusted key. Called once an answer has verified, so that a mistaken pin is never stored. */
  remember(): Promise<void>;
}

interface Sources {
  publicKey: string | undefined;
  keyStore: KeyStore | undefined;
  fetchKeys(): Promise<ParsedEnvelope>;
  /** Throws unless this is a fresh answer to `fetchKeys`. */
  checkKeys(manifest: Manifest): void;
}

/** One key is trusted at a time, and trust only moves forward, so a retired key is never trusted again. */
export function createTrust({ publicKey, keyStore, fetchKeys, checkKeys }: Sources): Trust {
  const pinned = publicKey === undefined ? null : requireKey(publicKey, 'The public key');
  let trusted: VerifyingKey | null = null;
  let stored: VerifyingKey | null = null;
  /** When each listed key was retired. It only decides whether to ask again. */
  let retirements = new Map<unknown, number>();
  let queue: Promise<unknown> = Promise.resolve();

  function serialised<Result>(step: () => Promise<Result>): Promise<Result> {
    const result = queue.then(step);
    queue = result.catch(() => {});
    return result;
  }

  async function start(): Promise<VerifyingKey> {
    const text = await keyStore?.load();
    stored = typeof text === 'string' ? requireKey(text, 'The stored public key') : null;
    if (pinned && stored && pinned.id !== stored.id) return laterOf(pinned, stored, keysIn(await fetchKeys()));
    return pinned ?? stored ?? firstUse();
  }

  async function firstUse(): Promise<VerifyingKey> {
    const answer = await fetchKeys();
    const key = keyNamedBy(answer.envelope.manifest.data);
    if (!key) throw new ClientError('malformed', 'The answer from /intel/public-key holds no usable key.');
    checkKeys(verifyEnvelope(answer, key).manifest);
    return key;
  }

  async function successorOf(key: VerifyingKey): Promise<VerifyingKey> {
    const answer = await fetchKeys();
    const newest = chainFrom(key, keysIn(answer)).at(-1) ?? key;
    if (newest !== key) checkKeys(verifyEnvelope(answer, newest).manifest);
    retirements = retirementsIn(keysIn(answer));
    return newest;
  }

  async function store(): Promise<void> {
    if (!trusted || trusted.id === stored?.id) return;
    await keyStore?.save(trusted.base64);
    stored = trusted;
  }

  async function keyFor(keyId: string): Promise<VerifyingKey> {
    trusted ??= await start();
    if (trusted.id === keyId) return trusted;
    const successor = isJustRetired(keyId) ? trusted : await successorOf(trusted);
    if (successor !== trusted) {
      trusted = successor;
      await store();
    }
    if (trusted.id !== keyId && isJustRetired(keyId)) throw new JustRetiredError(keyId, trusted.id);
    return onlyKey(trusted)(keyId);
  }

  function isJustRetired(keyId: string): boolean {
    return Math.abs(Date.now() - (retirements.get(keyId) ?? 0)) < DEFAULT_MAX_AGE_MS;
  }

  return { keyFor: (keyId) => serialised(() => keyFor(keyId)), remember: () => serialised(store) };
}

/** Of a pinned and a stored key, the one that is later in the chain of endorsements. Unrelated keys are refused. */
function laterOf(pinned: VerifyingKey, stored: VerifyingKey, keys: unknown): VerifyingKey {
  if (chainFrom(pinned, keys).some(({ id }) => id === stored.id)) return stored;
  if (chainFrom(stored, keys).some(({ id }) => id === pinned.id)) return pinned;
  throw new ClientError(
    'wrong_key',
    `The given key is ${pinned.id} and the stored key is ${stored.id}, and neither has endorsed the other. ` +
      'If the given key is the right one, delete the stored key.',
  );
}

function retirementsIn(keys: unknown): Map<unknown, number> {
  const entries = Array.isArray(keys) ? keys.filter(isObject) : [];
  return new Map(entries.map(({ key_id, retired_at }) => [key_id, Date.parse(String(retired_at))]));
}

function keysIn({ envelope: { manifest } }: ParsedEnvelope): unknown {
  return isObject(manifest.data) ? manifest.data.keys : [];
}

function requireKey(text: string, subject: string): VerifyingKey {
  const key = parsePublicKey(text);
  if (key) return key;
  throw new ClientError('invalid_option', `${subject} must be an Ed25519 key: its 32 bytes in base64, or PEM.`);
}

/** Keeps the trusted key in a file. It needs Node's modules, but only once it is used. */
export function fileKeyStore(path: string): KeyStore {
  return {
    async load() {
      const { readFile } = process.getBuiltinModule('node:fs/promises');
      try {
        return (await readFile(path, 'utf8')).trim();
      } catch (error) {
        if (hasCode(error, 'ENOENT')) return null;
        throw error;
      }
    },
    async save(publicKey) {
      const { mkdir, rename, writeFile } = process.getBuiltinModule('node:fs/promises');
      await mkdir(process.getBuiltinModule('node:path').dirname(path), { recursive: true });
      // Written aside and renamed, so that a crash never leaves half a key.
      const draft = `${path}.${crypto.randomUUID()}`;
      await writeFile(draft, `${publicKey}\n`, { flush: true });
      await rename(draft, path);
    },
  };
}
