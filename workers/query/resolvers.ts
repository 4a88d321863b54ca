import type { Feed } from '../../shared/contract/feeds.ts';
import type { RouteName, Values } from '../../shared/contract/routes.ts';
import type { PublicKey } from '../../shared/contract/service.ts';
import { type Canonical, canonical } from '../../shared/envelope/canonical.ts';
import { ThreatsealError } from '../../shared/errors.ts';
import type { Signer } from '../../shared/server/signer.ts';
import { createTextReader } from '../catalogue/read-records.ts';
import { readStatus } from '../catalogue/status.ts';
import type { Store } from '../catalogue/store.ts';
import { SOURCE_NAMES } from '../ingest/sources/index.ts';
import { publishedKeys } from '../signing/key-registry.ts';
import type { Follower } from './cves/follower.ts';
import { listCves } from './cves/list-cves.ts';
import { listProducts } from './cves/product-list.ts';
import { listData, pagingOf } from './list-data.ts';

/** For each route, the function that gives its `manifest.data`. */
export type Resolvers = { [Name in RouteName]: (values: Values<Name>, head: string | null) => Promise<Canonical> };

export function createResolvers(store: Store, cves: Follower, signer: Signer): Resolvers {
  const readItems = createTextReader(store, 'item');
  const readFull = createTextReader(store, 'full');

  async function getRecord(feed: Feed, id: string): Promise<Canonical> {
    const [record] = await readFull(feed, [id]);
    if (record?.text) return record.text;
    throw new ThreatsealError('not_found', `${id} is not in the catalogue.`);
  }

  return {
    listCves: (values, head) => listCves(values, head, cves, readItems),
    getCve: ({ id = '' }) => getRecord('cves', id),
    async listProducts(values, head) {
      const paging = pagingOf(values);
      const products = listProducts(await cves.indexAt(head), values.q);
      return listData(
        products.slice(paging.offset, paging.offset + paging.limit).map(canonical),
        products.length,
        paging,
      );
    },
    getStatus: async () => canonical(await readStatus(store, SOURCE_NAMES)),
    async getPublicKey() {
      const { keyId, publicKey, pem } = signer;
      const keys = await publishedKeys(store.db);
      return canonical({ algorithm: 'Ed25519', key_id: keyId, public_key: publicKey, pem, keys } satisfies PublicKey);
    },
  };
}
