import { type ApiErrorCode, ERROR_STATUS } from '../../shared/contract/errors.ts';
import { pathParameter, type Route } from '../../shared/contract/routes.ts';
import { HOW_TO_SEND } from '../api/limits/presented-key.ts';
import { limitHeaders, referToHeaders } from './headers.ts';
import type { JsonSchema } from './schemas.ts';

const ERRORS: Record<ApiErrorCode, [cause: string, exampleMessage: string]> = {
  invalid_parameter: [
    'an unknown parameter, or a value that cannot be read',
    '"kev" must be true, false, 1, 0, yes or no, not "maybe".',
  ],
  invalid_query: [
    '`q` cannot be read; the message gives the position',
    'In "q" at position 1: "colour" is not a field.',
  ],
  query_too_expensive: ['`q` is too long, or nested too deeply', '"q" has more than 32 terms.'],
  missing_api_key: ['no key was sent', HOW_TO_SEND],
  invalid_api_key: ['the key is not known', 'This API key is not known.'],
  revoked_api_key: ['the key has been revoked', 'This API key has been revoked.'],
  permission_denied: ["the key lacks this route's class", 'This key lacks the permission class Detay (detail).'],
  not_found: ['there is no such record', 'There is no record with this id.'],
  method_not_allowed: ['the method is not `GET` or `HEAD`', 'This API is read-only: use GET, not POST.'],
  cursor_expired: [
    'the cursor is from another catalogue, or from history that a restore lost',
    "This cursor is not in the catalogue's history. Take a snapshot, and go on from its cursor.",
  ],
  payload_too_large: [
    'the body is over 256 KB. An address and headers over 16 KB get this code with status 431',
    'The body is larger than 256 KB.',
  ],
  rate_limited: ['too many requests in 60 seconds, or at once', 'The limit of 60 requests in any 60 seconds is spent.'],
  quota_exceeded: [
    "the day's quota is spent",
    'The quota of 2000 requests a day is spent. It starts again at midnight UTC.',
  ],
  internal_error: ['a fault in the service', 'Something went wrong on our side.'],
  unavailable: ['a server or the workers are unavailable or overloaded', 'The database is not answering.'],
  snapshot_not_ready: [
    'no snapshot has been built yet',
    'No snapshot is ready yet. One is built soon after records arrive.',
  ],
};

const OF_EVERY_ROUTE: ApiErrorCode[] = [
  'invalid_parameter',
  'method_not_allowed',
  'payload_too_large',
  'rate_limited',
  'internal_error',
  'unavailable',
];
const OF_KEYED_ROUTES: ApiErrorCode[] = [
  'missing_api_key',
  'invalid_api_key',
  'revoked_api_key',
  'permission_denied',
  'quota_exceeded',
];

/** A route's error responses, by status. */
export function errorResponses(route: Route, schema: JsonSchema): Record<number, object> {
  const codes = [...OF_EVERY_ROUTE, ...(route.permission ? OF_KEYED_ROUTES : []), ...(route.errors ?? [])];
  if (pathParameter(route)) codes.push('not_found');
  const responses: Record<number, object> = {};
  for (const status of new Set(codes.map((code) => ERROR_STATUS[code]))) {
    const ofStatus = codes.filter((code) => ERROR_STATUS[code] === status);
    responses[status] = {
      description: ofStatus.map((code) => `\`${code}\`: ${ERRORS[code][0]}.`).join('\n\n'),
      headers: errorHeaders(route, status),
      content: { 'application/json': { schema, examples: Object.fromEntries(ofStatus.map(exampleOf)) } },
    };
  }
  return responses;
}

function errorHeaders(route: Route, status: number): object | undefined {
  if (status === 401) return referToHeaders(['WWW-Authenticate']);
  if (status === 429) return referToHeaders(['Retry-After', ...limitHeaders(route)]);
  return status === 503 ? referToHeaders(['Retry-After']) : undefined;
}

function exampleOf(code: ApiErrorCode): [string, object] {
  return [code, { value: { error: { code, message: ERRORS[code][1] } } }];
}
