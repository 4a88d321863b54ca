import { createHash, type KeyObject } from 'node:crypto';
import { Point } from '@noble/ed25519';
import { ORDER, toInteger, toScalar } from '../../shared/envelope/ed25519-scalars.ts';

type Message = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/**
 * RFC 8032's signature over a message too large to hold, which `node:crypto` cannot stream. It takes two passes, and
 * `first` and `second` must give the same bytes.
 */
export async function signStream(privateKey: KeyObject, first: Message, second: Message): Promise<Buffer> {
  const { secret, prefix, publicKey } = expand(privateKey);

  const nonceHash = createHash('sha512').update(prefix);
  for await (const bytes of first) nonceHash.update(bytes);
  const nonceDigest = nonceHash.digest();
  const nonce = toScalar(nonceDigest);
  const commitment = Point.BASE.multiply(nonce).toBytes();

  const nonceAgain = createHash('sha512').update(prefix);
  const challenge = createHash('sha512').update(commitment).update(publicKey);
  for await (const bytes of second) {
    nonceAgain.update(bytes);
    challenge.update(bytes);
  }
  // Two signatures with one nonce over different messages would reveal the key.
  if (!nonceAgain.digest().equals(nonceDigest)) throw new Error('The message changed while it was being signed.');

  const proof = (nonce + toScalar(challenge.digest()) * secret) % ORDER;
  return Buffer.concat([commitment, Buffer.from(proof.toString(16).padStart(64, '0'), 'hex').reverse()]);
}

function expand(privateKey: KeyObject): { secret: bigint; prefix: Buffer; publicKey: Uint8Array } {
  const { d: seed = '' } = privateKey.export({ format: 'jwk' });
  const digest = createHash('sha512').update(Buffer.from(seed, 'base64url')).digest();
  const clamped = (toInteger(digest.subarray(0, 32)) & (2n ** 254n - 8n)) | (2n ** 254n);
  const secret = clamped % ORDER;
  return { secret, prefix: digest.subarray(32), publicKey: Point.BASE.multiply(secret).toBytes() };
}
