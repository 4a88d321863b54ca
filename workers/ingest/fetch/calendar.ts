import { DAY_MS } from '../../../shared/time.ts';

/** Every month from that of `from` to that of `to`, as `YYYY-MM`. Both start with an ISO date. */
export function monthsBetween(from: string, to: string): string[] {
  const months: string[] = [];
  const cursor = new Date(`${from.slice(0, 7)}-01T00:00:00Z`);
  for (; cursor.toISOString().slice(0, 7) <= to.slice(0, 7); cursor.setUTCMonth(cursor.getUTCMonth() + 1)) {
    months.push(cursor.toISOString().slice(0, 7));
  }
  return months;
}

/** The day of an ISO time in UTC, as `YYYY-MM-DD`. */
export function dayOf(time: string): string {
  return time.slice(0, 10);
}

/** Adds days to an ISO date or time, and gives `YYYY-MM-DD`. */
export function addDays(time: string, days: number): string {
  return dayOf(new Date(Date.parse(time) + days * DAY_MS).toISOString());
}

/** Also true if there is no `since`, or if it is far ahead, having been saved while the clock was wrong. */
export function hasPassed(spanMs: number, since: string | null | undefined, now: Date): boolean {
  return !(Math.abs(now.getTime() - Date.parse(since ?? '')) < spanMs);
}
