import type { ApiErrorCode } from '../../shared/contract/errors.ts';
import { BASE_PATH, type ROUTES, type RouteName } from '../../shared/contract/routes.ts';

export const TAGS = {
  Vulnerabilities: 'CVEs, merged from the CVE List, NVD, KEV, EPSS and exploit indexes',
  Ransomware: 'Gangs, and the claims on their leak sites',
  Reports: 'Breach notices, advisories and news',
  Mirroring: 'A snapshot, plus the changes from its cursor, equals the live catalogue',
  Service: 'Freshness, and the signing key',
};

/** What the reference says of a route beyond its declaration. */
export interface RouteNotes<ParameterName extends PropertyKey = string> {
  tag: keyof typeof TAGS;
  description: string;
  examples: Record<ParameterName, string | number | boolean>;
  /** The errors that only this route gives. */
  errors?: ApiErrorCode[];
}

const paging = { page: 2, limit: 50 };
const dated = { since: '7d', ...paging };

export const ROUTE_NOTES: { [Name in RouteName]: RouteNotes<keyof (typeof ROUTES)[Name]['parameters']> } = {
  listCves: {
    tag: 'Vulnerabilities',
    description: 'All filters must hold, and `vendor` and `product` must hold for the same affected entry.',
    examples: {
      q: 'kev:true cvss>=9 "remote code"',
      vendor: 'Apache',
      product: 'Log4j',
      severity: 'CRITICAL,HIGH',
      kev: true,
      exploit: true,
      ...dated,
    },
    errors: ['invalid_query', 'query_too_expensive'],
  },
  getCve: {
    tag: 'Vulnerabilities',
    description: "Adds each source's version ranges, every score, references, exploits and a patch assessment.",
    examples: { id: 'CVE-2021-44228' },
  },
  listProducts: {
    tag: 'Vulnerabilities',
    description: 'Finds the names to give as `vendor` and `product` when listing vulnerabilities.',
    examples: { q: 'exchange', ...paging },
  },
  listIncidents: {
    tag: 'Ransomware',
    description: "A claim is a criminal's allegation, not a fact. Many have no known country, sector or domain.",
    examples: { gang: 'lockbit,akira', country: 'US,TR', sector: 'healthcare', domain: 'example.com', ...dated },
  },
  listGangs: {
    tag: 'Ransomware',
    description: 'Versions, mirrors and announced renamings of a gang are one record.',
    examples: { q: 'lock', ...paging },
  },
  getGang: {
    tag: 'Ransomware',
    description: 'An alias finds the gang too.',
    examples: { slug: 'lockbit' },
  },
  listBreaches: {
    tag: 'Reports',
    description: 'A record is one notice, so an incident with several filings has several records.',
    examples: { source: 'sec,kvkk', country: 'TR', q: 'bank', ...dated },
  },
  listAdvisories: {
    tag: 'Reports',
    description: "Product advisories from CSAF publishers, and CISA's threat advisories.",
    examples: { cve: 'CVE-2021-44228', q: 'siemens', ...dated },
  },
  getAdvisory: {
    tag: 'Reports',
    description: 'Adds the affected products and the remediations.',
    examples: { id: 'AA25-071A' },
  },
  listNews: {
    tag: 'Reports',
    description: 'A headline, an excerpt and a link for each article.',
    examples: { cve: 'CVE-2021-44228', ...dated },
  },
  listChanges: {
    tag: 'Mirroring',
    description:
      'Apply the items, store `next_cursor`, and ask again while `has_next` is true. Cursors do not age, and `now` starts from the present.',
    examples: { cursor: 'now', limit: 500 },
    errors: ['cursor_expired'],
  },
  getSnapshot: {
    tag: 'Mirroring',
    description: `One envelope of up to hundreds of megabytes, too large to try in a browser. Save it, and read it as a stream:

\`\`\`sh
curl --compressed -H "x-api-key: $THREATSEAL_API_KEY" -o snapshot.json "https://HOST${BASE_PATH}/intel/snapshot"
\`\`\`

Each record is on a line of its own, and \`manifest\` without its newlines is the signed bytes. \`signature\` and an unsigned copy of \`key_id\` come before it. \`generated_at\` is the time of the build.`,
    examples: {},
    errors: ['snapshot_not_ready'],
  },
  getStatus: {
    tag: 'Service',
    description: 'Shows whether an empty answer means no news or a stale source. The counts include rejected CVEs.',
    examples: {},
  },
  getPublicKey: {
    tag: 'Service',
    description: 'Fetch it once and pin it. After a rotation, follow the endorsements in `keys` from the pinned key.',
    examples: {},
  },
};
