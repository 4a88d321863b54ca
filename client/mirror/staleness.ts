import { DAY_MS } from '../../shared/time.ts';

/** A mirror is stale once it has not been updated for this long. */
export const OLD_MIRROR_DAYS = 3;
const OLD_DATA_DAYS = 7;

/** Whether a source's last load, or the newest record, was already stale when the mirror was updated. */
export function isStaleAt(time: string, updatedAt: string): boolean {
  return daysBetween(time, updatedAt) >= OLD_DATA_DAYS;
}

export function daysBetween(earlier: string, later: string): number {
  return Math.floor((Date.parse(later) - Date.parse(earlier)) / DAY_MS);
}
