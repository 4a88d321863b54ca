import { z } from 'zod';
import { envelopeOf } from './envelope.ts';

const time = z.iso.datetime();

export const productItem = z.object({ vendor: z.string().nullable(), product: z.string(), cve_count: z.int() });

export const status = z.object({
  counts: z.record(z.string(), z.int()).describe('Records per feed.'),
  sources: z.array(
    z.object({
      name: z.string(),
      enabled: z.boolean(),
      last_success_at: time.nullable(),
      last_error: z.string().nullable(),
    }),
  ),
  snapshot_at: time.nullable(),
});

const identifiedKey = z.object({
  key_id: z.string().describe("The key's RFC 7638 thumbprint."),
  public_key: z.string().describe('The raw 32 bytes in base64.'),
});

const publishedKey = identifiedKey.extend({
  created_at: time,
  retired_at: time.nullable(),
  endorsement: envelopeOf('key_endorsement', identifiedKey).nullable().describe('Signed by the key before this one.'),
});

export const publicKey = identifiedKey.extend({
  algorithm: z.literal('Ed25519'),
  pem: z.string(),
  keys: z.array(publishedKey).describe('The current key and all retired ones, oldest first.'),
});

export type ProductItem = z.infer<typeof productItem>;
export type Status = z.infer<typeof status>;
export type PublishedKey = z.infer<typeof publishedKey>;
export type PublicKey = z.infer<typeof publicKey>;
