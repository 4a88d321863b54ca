import type { z } from 'zod';
import { BASE_PATH, type QueryRouteName, type ROUTES, routeNamed } from '../../../shared/contract/routes.ts';
import { ThreatsealError } from '../../../shared/errors.ts';
import type { GetPacket, ServedPacket } from '../../api/dispatch/packets.ts';
import { REQUEST_ID } from '../../operate/observe.ts';
import type { Visit } from '../visit.ts';
import { encode, type Query, queryString } from './address.ts';

/** All visitors are one caller to the workers, so together they get one key's share. */
const CALLER = 'explorer';

export interface Call {
  route: QueryRouteName;
  query: Query;
  id?: string;
}

export type Data<Name extends QueryRouteName> = z.infer<(typeof ROUTES)[Name]['data']>;

/** The data of the packet that the API gives for the same call. */
export type Ask = <Name extends QueryRouteName>(route: Name, query: Query, id?: string) => Promise<Data<Name>>;

export interface Asker {
  ask: Ask;
  packetOf(call: Call): Promise<ServedPacket>;
}

export function createAsker(visit: Visit, getPacket: GetPacket): Asker {
  const { cluster } = visit.var;
  const admittedAt = performance.now();

  async function packetOf({ route, query, id = '' }: Call): Promise<ServedPacket> {
    const given = Object.entries(query).filter((pair): pair is [string, string] => Boolean(pair[1]));
    const request = { path: pathOf(route, id), query: Object.fromEntries(given) };
    // A query's deadline counts from `now`, and a page asks in several rounds.
    const now = cluster.now + Math.round(performance.now() - admittedAt);
    return getPacket(route, request, { ...cluster, now }, visit.env.request.headers[REQUEST_ID], CALLER);
  }

  return {
    packetOf,
    ask: async (route, query, id) => JSON.parse((await packetOf({ route, query, id })).body.toString()).manifest.data,
  };
}

export function apiPath({ route, query, id = '' }: Call): string {
  return BASE_PATH + pathOf(route, encode(id)) + queryString(query);
}

/** The answer, or the error if the visitor can avoid it by asking for something else. */
export function orRefusal<Answer>(asking: Promise<Answer>): Promise<Answer | ThreatsealError> {
  return asking.catch((error) => {
    if (isRefusal(error)) return error;
    throw error;
  });
}

export function isRefusal(error: unknown): error is ThreatsealError {
  const codes = ['invalid_parameter', 'invalid_query', 'query_too_expensive', 'not_found'];
  return error instanceof ThreatsealError && codes.includes(error.code);
}

function pathOf(route: QueryRouteName, id: string): string {
  return routeNamed(route).path.replace(/\{\w+\}/, () => id);
}
