import { ThreatsealError } from '../../shared/errors.ts';
import { formatHead, type Head, parseHead } from '../../shared/server/head.ts';

export function toCursor(point: Head): string {
  return Buffer.from(formatHead(point)).toString('base64url');
}

export function fromCursor(cursor: string): Head {
  const text = Buffer.from(cursor, 'base64url').toString();
  const point = parseHead(text);
  if (/^\d{1,15}:[\w-]{12}$/.test(text) && toCursor(point) === cursor) return point;
  throw new ThreatsealError(
    'invalid_parameter',
    '"cursor" must be "now", or a cursor exactly as /intel/changes or the snapshot gave it.',
  );
}
