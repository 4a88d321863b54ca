import { createPrivateKey, sign } from 'node:crypto';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { signStream } from '../../workers/signing/sign-stream.ts';
import { RFC_8032_VECTORS } from '../support/rfc8032.ts';

const keyFrom = (seed: Uint8Array) =>
  createPrivateKey({
    format: 'der',
    type: 'pkcs8',
    key: Buffer.concat([Buffer.from('302e020100300506032b657004220420', 'hex'), seed]),
  });

it.each(RFC_8032_VECTORS)(
  "gives RFC 8032's signature for the message '$message'",
  async ({ seed, message, signature }) => {
    const bytes = [Buffer.from(message, 'hex')];
    expect((await signStream(keyFrom(Buffer.from(seed, 'hex')), bytes, bytes)).toString('hex')).toBe(signature);
  },
);

it('signs as node:crypto does, however the message is cut', async () => {
  const property = fc.asyncProperty(
    fc.uint8Array({ minLength: 32, maxLength: 32 }),
    fc.array(fc.uint8Array({ maxLength: 300 })),
    async (seed, pieces) => {
      const [key, whole] = [keyFrom(seed), Buffer.concat(pieces)];
      expect(await signStream(key, pieces, [whole])).toEqual(sign(null, whole, key));
    },
  );
  await fc.assert(property, { seed: 8032, numRuns: 60 });
});

it('refuses a message that changed between the passes', async () => {
  await expect(signStream(keyFrom(Buffer.alloc(32)), [Buffer.from('one')], [Buffer.from('two')])).rejects.toThrow(
    /changed/,
  );
});
