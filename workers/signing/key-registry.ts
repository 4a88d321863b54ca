import type { Collection, Db } from 'mongodb';
import type { PublishedKey } from '../../shared/contract/service.ts';
import type { Signer } from '../../shared/server/signer.ts';

/** The public half of each key that has signed for this catalogue. `_id` counts them from 0. */
type KeyDocument = PublishedKey & { _id: number };

function registry(db: Db): Collection<KeyDocument> {
  return db.collection('signing_keys');
}

/** Oldest first; the last is the current key. */
export function publishedKeys(db: Db): Promise<PublishedKey[]> {
  return registry(db)
    .find<PublishedKey>({}, { projection: { _id: 0 }, sort: { _id: 1 } })
    .toArray();
}

/** Does nothing if the catalogue has a first key already. */
export async function registerFirstKey(db: Db, signer: Signer): Promise<void> {
  await registry(db).updateOne({ _id: 0 }, { $setOnInsert: describe(signer) }, { upsert: true });
}

/** Makes this the current key, with no endorsement from the one before, whose private half is lost. */
export async function registerUnendorsedKey(db: Db, signer: Signer): Promise<void> {
  const keys = await publishedKeys(db);
  const key = describe(signer);
  await db.client.withSession((session) =>
    session.withTransaction(async () => {
      await registry(db).updateMany({ retired_at: null }, { $set: { retired_at: key.created_at } }, { session });
      await registry(db).insertOne({ _id: keys.length, ...key }, { session });
    }),
  );
}

function describe({ keyId, publicKey }: Signer): PublishedKey {
  return {
    key_id: keyId,
    public_key: publicKey,
    created_at: new Date().toISOString(),
    retired_at: null,
    endorsement: null,
  };
}
