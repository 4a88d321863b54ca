import type { ApiErrorCode } from './contract/errors.ts';

/** `bad_input` is a file, flag or setting that the user can correct; `service_failed` is a server or an upstream. */
export type ErrorCode = ApiErrorCode | 'bad_input' | 'service_failed';

export class ThreatsealError extends Error {
  override readonly name = 'ThreatsealError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Throws `bad_input`. */
export function refuse(message: string, options?: ErrorOptions): never {
  throw new ThreatsealError('bad_input', message, options);
}

/** Whether a system error has one of these codes, such as `ENOENT`. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as { code?: string } | null)?.code ?? '');
}
