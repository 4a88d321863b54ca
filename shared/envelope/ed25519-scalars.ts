import { etc, Point } from '@noble/ed25519';

/** The order of the curve's group. */
export const ORDER = Point.CURVE().n;

/** RFC 8032 writes its integers little-endian. */
export function toInteger(bytes: Uint8Array): bigint {
  return BigInt(`0x${etc.bytesToHex(Uint8Array.from(bytes).reverse())}`);
}

export function toScalar(digest: Uint8Array): bigint {
  return toInteger(digest) % ORDER;
}
