import type { z } from 'zod';
import type { Envelope, List } from '../../shared/contract/envelope.ts';
import { PAGE_SIZE, type ROUTES, type RouteName, routeNamed } from '../../shared/contract/routes.ts';
import { exampleCve, exampleCveItem, exampleProduct } from './example-cve.ts';
import {
  exampleAdvisory,
  exampleAdvisoryItem,
  exampleBreach,
  exampleGang,
  exampleGangItem,
  exampleIncident,
  exampleNews,
} from './example-records.ts';

const SIGNED_AT = '2026-03-12T08:00:00.000Z';
const CURSOR = 'NDgyMTM6cVQ3dl9LMm1YcDlh';
const KEY = {
  key_id: 'vkA7Cia5Xiof-XZENfAsJpHLX8o98vUwxJ5gXvv89zY',
  public_key: 'QoDKBBJRXsZer1etYkN5SZxLM2Njq5Lp2XhvqnkjQ9o=',
};
const SIGNATURE = 'nVxGxnxz5BBN3r43nTg0GEFxsqGzC68bISMC4pEY+VpSRlz7J5rMfe4rpdbcx4p6xetybaAKAUSQOtsFOPpYBw==';

const DATA: { [Name in RouteName]: z.infer<(typeof ROUTES)[Name]['data']> } = {
  listCves: pageOf(exampleCveItem),
  getCve: exampleCve,
  listNews: pageOf(exampleNews),
  listIncidents: pageOf(exampleIncident),
  listBreaches: pageOf(exampleBreach),
  listGangs: pageOf(exampleGangItem),
  getGang: exampleGang,
  listAdvisories: pageOf(exampleAdvisoryItem),
  getAdvisory: exampleAdvisory,
  listChanges: {
    items: [
      { feed: 'news', id: exampleNews.id, op: 'upsert', changed_at: '2026-03-12T07:31:04.000Z', record: exampleNews },
      { feed: 'incidents', id: exampleIncident.id, op: 'delete', changed_at: '2026-03-12T07:45:19.000Z', record: null },
    ],
    next_cursor: CURSOR,
    has_next: false,
    limit: 100,
  },
  getSnapshot: {
    counts: { advisories: 0, breaches: 0, cves: 0, gangs: 0, incidents: 0, news: 1 },
    cursor: CURSOR,
    notices: [
      {
        source: 'news',
        licence: "Each publisher's copyright",
        text: 'Headlines by Example Security News.',
        url: 'https://news.example',
      },
    ],
    records: [{ feed: 'news', id: exampleNews.id, record: exampleNews }],
  },
  listProducts: pageOf({ vendor: exampleProduct.vendor, product: exampleProduct.product, cve_count: 14 }),
  getStatus: {
    counts: { advisories: 2610, breaches: 1274, cves: 318402, gangs: 296, incidents: 18730, news: 5121 },
    sources: [{ name: 'kev', enabled: true, last_success_at: '2026-03-12T07:40:02.000Z', last_error: null }],
    snapshot_at: '2026-03-12T03:00:00.000Z',
  },
  getPublicKey: {
    algorithm: 'Ed25519',
    ...KEY,
    pem: `-----BEGIN PUBLIC KEY-----\nMCowBQYDK2VwAyEA${KEY.public_key}\n-----END PUBLIC KEY-----\n`,
    keys: [{ ...KEY, created_at: '2026-01-05T10:00:00.000Z', retired_at: null, endorsement: null }],
  },
};

function pageOf<Item>(item: Item): List<Item> {
  return { items: [item], page: 1, limit: PAGE_SIZE, total: 1, has_next: false };
}

/** An invented answer. Its signature has the right form, but signs nothing. */
export function exampleAnswer(name: RouteName): Envelope {
  const { kind, path } = routeNamed(name);
  const data: Record<string, unknown> = { ...DATA[name] };
  const request = { path: path.replace(/\{(\w+)\}/, (_whole, field) => String(data[field])), query: {} };
  return {
    algorithm: 'Ed25519',
    ...(name === 'getSnapshot' && { key_id: KEY.key_id }),
    manifest: { data, generated_at: SIGNED_AT, key_id: KEY.key_id, kind, request },
    signature: SIGNATURE,
  };
}
