import { createHash, createPublicKey, type KeyObject, sign } from 'node:crypto';
import type { EchoedRequest } from '../contract/envelope.ts';
import { type Canonical, canonical, canonicalObject } from '../envelope/canonical.ts';

export interface Signer {
  keyId: string;
  /** The raw 32 bytes in base64. */
  publicKey: string;
  pem: string;
  privateKey: KeyObject;
}

/** A signed envelope, ready to send. */
export interface Packet {
  body: Buffer;
  etag: string;
}

const OPENING = Buffer.from('{"algorithm":"Ed25519","manifest":');

export function createSigner(privateKey: KeyObject): Signer {
  const publicKey = createPublicKey(privateKey);
  const { x = '' } = publicKey.export({ format: 'jwk' });
  return {
    // RFC 7638: the hash of the key's required JWK members, in order.
    keyId: createHash('sha256')
      .update(canonical({ crv: 'Ed25519', kty: 'OKP', x }))
      .digest('base64url'),
    publicKey: Buffer.from(x, 'base64url').toString('base64'),
    pem: publicKey.export({ format: 'pem', type: 'spki' }).toString(),
    privateKey,
  };
}

export function signPacket(signer: Signer, kind: string, request: EchoedRequest, data: Canonical): Packet {
  const manifest = Buffer.from(
    canonicalObject({
      data,
      generated_at: canonical(new Date().toISOString()),
      key_id: canonical(signer.keyId),
      kind: canonical(kind),
      request: canonical(request),
    }),
  );
  const signature = sign(null, manifest, signer.privateKey).toString('base64');
  return {
    body: Buffer.concat([OPENING, manifest, Buffer.from(`,"signature":"${signature}"}`)]),
    etag: weakEtag(signer, kind, data),
  };
}

/** It leaves out the time of signing, so that every worker gives the same tag until the data changes. */
export function weakEtag(signer: Signer, kind: string, data: Canonical): string {
  const hash = createHash('sha256').update(`${signer.keyId} ${kind} `).update(data).digest('base64url');
  return `W/"${hash.slice(0, 27)}"`;
}
