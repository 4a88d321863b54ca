import { createPrivateKey, generateKeyPairSync, randomUUID } from 'node:crypto';
import { chown, link, mkdir, readFile, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { PublishedKey } from '../../shared/contract/service.ts';
import { hasCode, messageOf, ThreatsealError } from '../../shared/errors.ts';
import { createSigner, type Signer } from '../../shared/server/cluster/signer.ts';
import { syncFolder } from '../../shared/sync-folder.ts';

export interface KeyFile {
  /** Oldest first. There are several only around a rotation. */
  signers: Signer[];
  /** The public keys and endorsements as of the last rotation, which a restored database may not have. */
  history: PublishedKey[];
}

const PEM_BLOCK = /-----BEGIN [A-Z ]+-----[\s\S]*?-----END [A-Z ]+-----/g;
/** Readers of PEM skip text outside the blocks. */
const HISTORY_LABEL = 'Public key history: ';

export function newSigner(): Signer {
  return createSigner(generateKeyPairSync('ed25519').privateKey);
}

/** Null if there is no such file. */
export async function readKeyFile(path: string): Promise<KeyFile | null> {
  try {
    return parse(await readFile(path, 'utf8'));
  } catch (cause) {
    if (hasCode(cause, 'ENOENT')) return null;
    throw new ThreatsealError(
      'bad_input',
      `Cannot read ${path} as an Ed25519 private key in PEM form: ${messageOf(cause)}`,
      { cause },
    );
  }
}

/** Of several processes that try at once, one makes the key and all get that one. */
export async function createKeyFile(path: string): Promise<KeyFile> {
  const file = { signers: [newSigner()], history: [] };
  const temporary = `${path}.${randomUUID()}`;
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(temporary, format(file), { mode: 0o600, flush: true });
    // Unlike a rename, a link never replaces a file that is there.
    await link(temporary, path);
    return file;
  } catch (cause) {
    const existing = await readKeyFile(path);
    if (existing) return existing;
    throw cannotWrite(path, cause);
  } finally {
    await rm(temporary, { force: true });
  }
}

/** Atomic, and synced to disk when it returns. */
export async function replaceKeyFile(path: string, file: KeyFile): Promise<void> {
  const target = await realpath(path);
  const temporary = `${target}.${randomUUID()}`;
  try {
    await writeFile(temporary, format(file), { mode: 0o600, flush: true });
    // Workers must still be able to read a file that root has rotated.
    const { uid, gid } = await stat(target);
    if (uid !== (await stat(temporary)).uid) await chown(temporary, uid, gid);
    await rename(temporary, target);
    syncFolder(dirname(target));
  } catch (cause) {
    await rm(temporary, { force: true });
    throw cannotWrite(path, cause);
  }
}

function parse(text: string): KeyFile {
  const keys = (text.match(PEM_BLOCK) ?? [text]).map((block) => createPrivateKey(block));
  const foreign = keys.find((key) => key.asymmetricKeyType !== 'ed25519');
  if (foreign) throw new Error(`it is of type ${foreign.asymmetricKeyType}`);
  const line = text.split('\n').find((one) => one.startsWith(HISTORY_LABEL));
  return { signers: keys.map(createSigner), history: line ? JSON.parse(line.slice(HISTORY_LABEL.length)) : [] };
}

function format({ signers, history }: KeyFile): string {
  const blocks = signers.map(({ privateKey }) => privateKey.export({ format: 'pem', type: 'pkcs8' })).join('');
  return history.length > 1 ? `${blocks}${HISTORY_LABEL}${JSON.stringify(history)}\n` : blocks;
}

function cannotWrite(path: string, cause: unknown): ThreatsealError {
  return new ThreatsealError('bad_input', `Cannot write the signing key to ${path}: ${messageOf(cause)}`, { cause });
}
