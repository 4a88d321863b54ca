import type { Db } from 'mongodb';
import { ThreatsealError } from '../../shared/errors.ts';
import { createSigner, type Signer } from '../../shared/server/signer.ts';
import { createKeyFile, readKeyFile } from './key-file.ts';
import { publishedKeys, registerFirstKey, registerUnendorsedKey } from './key-registry.ts';

export interface SigningSettings {
  signingKeyFile: string;
  /** The id of a key that the operator has declared lost. */
  lostKeyId: string | undefined;
}

/**
 * The catalogue's signing key, made on the very first start. A worker that holds any other key is refused: callers
 * pin the key, so its answers would look forged.
 */
export async function loadSigner(db: Db, { signingKeyFile, lostKeyId }: SigningSettings): Promise<Signer> {
  const expected = await currentKeyId(db);
  const mayBeNew = expected === undefined || expected === lostKeyId;
  const key = (await readKeyFile(signingKeyFile)) ?? (mayBeNew ? await createKeyFile(signingKeyFile) : null);
  if (!key) throw wrongKey(expected, `${signingKeyFile} does not exist`);

  const signer = createSigner(key);
  if (expected === undefined) await registerFirstKey(db, signer);
  else if (mayBeNew && signer.keyId !== expected) await registerUnendorsedKey(db, signer);

  const current = await currentKeyId(db);
  if (current !== signer.keyId) throw wrongKey(current, `${signingKeyFile} holds the key ${signer.keyId}`);
  return signer;
}

async function currentKeyId(db: Db): Promise<string | undefined> {
  return (await publishedKeys(db)).at(-1)?.key_id;
}

function wrongKey(expected: string | undefined, found: string): ThreatsealError {
  return new ThreatsealError(
    'bad_input',
    `This catalogue is signed with the key ${expected}, but ${found}. Point THREATSEAL_SIGNING_KEY_FILE at that key. ` +
      `If it is lost for good, start once with THREATSEAL_LOST_KEY_ID=${expected}; callers must then pin the new key.`,
  );
}
