import { existsSync, readFileSync } from 'node:fs';
import { decodeText } from '../client/decode-text.ts';
import { keyNamedBy } from '../client/verify/endorsements.ts';
import { parseEnvelope } from '../client/verify/parse-envelope.ts';
import { parsePublicKey, type VerifyingKey } from '../client/verify/public-key.ts';
import { verifyEnvelope } from '../client/verify/signature.ts';
import { messageOf, refuse } from '../shared/errors.ts';

export interface CallerFlags {
  url?: string;
  publicKey?: string;
}

export interface CallerSettings {
  url: string;
  apiKey: string;
  /** In base64; undefined if none was given. */
  publicKey: string | undefined;
}

const FORMS = 'an Ed25519 public key in base64 or PEM, a file of either, or a saved /intel/public-key answer';

export function readCallerSettings(flags: CallerFlags, env = process.env): CallerSettings {
  const url = (flags.url ?? env.THREATSEAL_URL)?.trim();
  if (!url) refuse('Give the base address, such as http://127.0.0.1:8080/api/v1, in THREATSEAL_URL or --url.');
  const apiKey = env.THREATSEAL_API_KEY?.trim();
  if (!apiKey) refuse('Give your API key in THREATSEAL_API_KEY. `threatseal keys create` makes one.');
  return { url, apiKey, publicKey: readPinnedKey(flags, env)?.base64 };
}

/** An empty flag is an error: `--public-key "$UNSET"` must not quietly turn pinning off. */
export function readPinnedKey(flags: CallerFlags, env = process.env): VerifyingKey | undefined {
  const name = flags.publicKey === undefined ? 'THREATSEAL_PUBLIC_KEY' : '--public-key';
  const given = flags.publicKey ?? (env.THREATSEAL_PUBLIC_KEY?.trim() || undefined);
  if (given === undefined) return undefined;
  try {
    return parsePublicKey(given) ?? keyInText(existsSync(given) ? decodeText(readFileSync(given)).text : given);
  } catch (cause) {
    refuse(`${name} must be ${FORMS}. ${messageOf(cause)}`, { cause });
  }
}

/** The message never quotes the text, which may be a secret given by mistake. */
function keyInText(text: string): VerifyingKey {
  const key = text.trimStart().startsWith('{') ? keyInAnswer(text) : parsePublicKey(text);
  if (key) return key;
  if (text.includes('PRIVATE KEY')) throw new Error('This is a private key.');
  if (text.trimStart().startsWith('tsk_')) throw new Error('This is an API key.');
  if (/^[\w-]{43}$/.test(text.trim())) throw new Error('This looks like a key_id; use public_key.');
  throw new Error('This is no such key, and names no file that holds one.');
}

function keyInAnswer(text: string): VerifyingKey | null {
  const answer = parseEnvelope(Buffer.from(text));
  const { kind, data } = answer.envelope.manifest;
  if (kind !== 'public_key') throw new Error(`This is an answer of the kind ${kind}.`);
  const key = keyNamedBy(data);
  if (key) verifyEnvelope(answer, key);
  return key;
}
