import { createPrivateKey, generateKeyPairSync, type KeyObject, randomUUID } from 'node:crypto';
import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { messageOf, ThreatsealError } from '../../shared/errors.ts';

/** Null if there is no such file. */
export async function readKeyFile(path: string): Promise<KeyObject | null> {
  try {
    const key = createPrivateKey(await readFile(path));
    if (key.asymmetricKeyType === 'ed25519') return key;
    throw new Error(`it is of type ${key.asymmetricKeyType}`);
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'ENOENT') return null;
    throw new ThreatsealError(
      'bad_input',
      `Cannot read ${path} as an Ed25519 private key in PEM form: ${messageOf(cause)}`,
      { cause },
    );
  }
}

/** Of several processes that try at once, one makes the key and all get that one. */
export async function createKeyFile(path: string): Promise<KeyObject> {
  const { privateKey } = generateKeyPairSync('ed25519');
  const draft = `${path}.${randomUUID()}`;
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(draft, privateKey.export({ format: 'pem', type: 'pkcs8' }), { mode: 0o600, flush: true });
    // Unlike a rename, a link never replaces a file that is there.
    await link(draft, path);
    return privateKey;
  } catch (cause) {
    const rival = await readKeyFile(path);
    if (rival) return rival;
    throw new ThreatsealError('bad_input', `Cannot write the signing key to ${path}: ${messageOf(cause)}`, { cause });
  } finally {
    await rm(draft, { force: true });
  }
}
