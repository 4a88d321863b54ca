import type { Envelope } from '../../shared/contract/envelope.ts';
import type { ParsedEnvelope } from './parse-envelope.ts';
import { onlyKey, type VerifyingKey } from './public-key.ts';
import { startSignatureCheck } from './signature.ts';

/** Gives the envelope, without its unsigned members, if this key signed it. */
export function verifyEnvelope({ envelope, signedBytes }: ParsedEnvelope, key: VerifyingKey): Envelope {
  const check = startSignatureCheck(onlyKey(key)(envelope.manifest.key_id), envelope.signature);
  check.update(signedBytes);
  check.finish();
  return envelope;
}
