import { z } from 'zod';
import { envelopeOf } from './envelope.ts';

const time = z.iso.datetime();

export const status = z
  .object({
    counts: z.record(z.string(), z.int()).describe('Records per feed.'),
    sources: z
      .array(
        z.object({
          name: z.string().describe("The source's name."),
          enabled: z.boolean().describe('Whether this service fetches it.'),
          last_success_at: time.nullable().describe('When it last loaded without an error.'),
          last_error: z.string().nullable().describe('Why its latest run failed, or what it waits for.'),
          warnings: z
            .array(z.string())
            .describe('What its latest run left out although it succeeded. It is tried again.'),
        }),
      )
      .describe('The freshness of each source.'),
    rebuild: z
      .array(
        z.object({
          feed: z.string().describe("The feed's name."),
          done: z.int().describe('Records derived again so far.'),
          total: z.int().describe('Records in the feed when the rebuild began.'),
        }),
      )
      .nullable()
      .describe('The feeds still to be rebuilt, as after an upgrade; `null` when none is.'),
    snapshot_at: time.nullable().describe('When the current snapshot was built.'),
    package_snapshot_at: time.nullable().describe('When the current snapshot of the package advisories was built.'),
    ecosystems: z
      .array(z.string())
      .describe(
        'The ecosystems whose package advisories are loaded in full. In any other, no advisory means not covered.',
      ),
  })
  .meta({ title: 'Status' });

const identifiedKey = z.object({
  key_id: z.string().describe("The key's RFC 7638 thumbprint."),
  public_key: z.string().describe('The raw 32 bytes in base64.'),
});

const publishedKey = identifiedKey
  .extend({
    created_at: time.describe('When it came into use.'),
    retired_at: time.nullable().describe('When it was replaced; `null` for the current key.'),
    endorsement: envelopeOf('key_endorsement', identifiedKey).nullable().describe('Signed by the key before this one.'),
  })
  .meta({ title: 'PublishedKey' });

export const publicKey = identifiedKey
  .extend({
    algorithm: z.literal('Ed25519').describe('The signature scheme.'),
    pem: z.string().describe('The same key in PEM (SPKI).'),
    keys: z.array(publishedKey).describe('The current key and all retired ones, oldest first.'),
  })
  .meta({ title: 'PublicKey' });

export type Status = z.infer<typeof status>;
export type PublishedKey = z.infer<typeof publishedKey>;
export type PublicKey = z.infer<typeof publicKey>;
