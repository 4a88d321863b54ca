import { z } from 'zod';

/** The HTTP status of each public error code. */
export const ERROR_STATUS = {
  invalid_parameter: 400,
  invalid_query: 400,
  query_too_expensive: 400,
  missing_api_key: 401,
  invalid_api_key: 403,
  revoked_api_key: 403,
  permission_denied: 403,
  not_found: 404,
  method_not_allowed: 405,
  cursor_expired: 410,
  payload_too_large: 413,
  rate_limited: 429,
  quota_exceeded: 429,
  internal_error: 500,
  unavailable: 503,
  snapshot_not_ready: 503,
} as const;

export type ApiErrorCode = keyof typeof ERROR_STATUS;

export function isApiErrorCode(code: string): code is ApiErrorCode {
  return Object.hasOwn(ERROR_STATUS, code);
}

export const errorBody = z.object({ error: z.object({ code: z.string(), message: z.string() }) });
export type ErrorBody = z.infer<typeof errorBody>;
