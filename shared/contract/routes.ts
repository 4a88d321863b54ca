import type { z } from 'zod';
import { readCveId } from '../cve-id.ts';
import { cve, cveItem, SEVERITIES } from './cve.ts';
import { listOf } from './envelope.ts';
import { anyOfNames, flag, limit, type Parameter, page, since, text } from './parameters.ts';
import type { Permission } from './permissions.ts';
import { productItem, publicKey, status } from './service.ts';

export const BASE_PATH = '/api/v1';
export const PAGE_SIZE = 20;

export interface Route {
  /** Below the base address. Its last segment may be a `{parameter}`. */
  path: string;
  kind: string;
  /** Null needs no key. */
  permission: Permission | null;
  summary: string;
  /** The query parameters, and the path's. */
  parameters: Record<string, Parameter>;
  data: z.ZodType;
  /** True when the answer can change while the catalogue does not, so that it must not be cached. */
  isVolatile?(query: Record<string, string>): boolean;
}

const paging = { page, limit: limit(PAGE_SIZE, 100) };

const cveId: Parameter<string, string> = {
  ...text('A CVE id, in any letter case.'),
  expected: 'a CVE id such as CVE-2021-44228',
  read: (value) => readCveId(value) ?? undefined,
};

/** Every route is declared here once; routing and validation derive from it. */
export const ROUTES = {
  listCves: {
    path: '/intel/cves',
    kind: 'cve_list',
    permission: 'feed',
    summary: 'Vulnerabilities, newest first',
    parameters: {
      vendor: text("A vendor's whole name, in any source's spelling."),
      product: text("A product's whole name, in any source's spelling."),
      severity: anyOfNames('The band of the CVSS score.', SEVERITIES),
      kev: flag("Whether it is in CISA's Known Exploited Vulnerabilities catalogue."),
      exploit: flag('Whether public exploit code is known.'),
      since: since('published_at'),
      ...paging,
    },
    data: listOf(cveItem),
  },
  getCve: {
    path: '/intel/cves/{id}',
    kind: 'cve',
    permission: 'detail',
    summary: 'The full record of one vulnerability',
    parameters: { id: cveId },
    data: cve,
  },
  listProducts: {
    path: '/intel/products',
    kind: 'product_list',
    permission: 'feed',
    summary: 'Vendor and product names with their CVE counts, most first',
    parameters: { q: text('Words that must all occur in the name; the last may be a prefix.'), ...paging },
    data: listOf(productItem),
  },
  getStatus: {
    path: '/intel/status',
    kind: 'status',
    permission: 'feed',
    summary: 'Counts per feed, and the freshness of each source',
    parameters: {},
    data: status,
    isVolatile: () => true,
  },
  getPublicKey: {
    path: '/intel/public-key',
    kind: 'public_key',
    permission: null,
    summary: 'The key that verifies every answer',
    parameters: {},
    data: publicKey,
  },
} satisfies Record<string, Route>;

export type RouteName = keyof typeof ROUTES;

type ParametersOf<Name extends RouteName> = (typeof ROUTES)[Name]['parameters'];

/** A route's parameters once read. */
export type Values<Name extends RouteName> = {
  [Key in keyof ParametersOf<Name>]?: ParametersOf<Name>[Key] extends Parameter<infer Value> ? Value : never;
};

export function routeNamed(name: RouteName): Route {
  return ROUTES[name];
}

/** The name of the parameter in the route's path, if it has one. */
export function pathParameter(route: Route): string | undefined {
  return route.path.endsWith('}') ? route.path.slice(route.path.indexOf('{') + 1, -1) : undefined;
}
