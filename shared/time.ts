export const DAY_MS = 86_400_000;

const ISO_TIME =
  /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?:Z|([+-])(\d\d)(?::?(\d\d))?)?)?$/i;
/** The form of nearly all upstream times, on a day that every month has. */
const USUAL_TIME = /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z?$/;

/**
 * Reads an ISO 8601 date or date-time into UTC with milliseconds, or returns null.
 * `Date.parse` would take a time with no zone as local, and 30 February as a day in March.
 */
export function readIsoTime(text: unknown): string | null {
  if (typeof text === 'string' && USUAL_TIME.test(text)) return text.endsWith('Z') ? text : `${text}Z`;
  const match = typeof text === 'string' ? ISO_TIME.exec(text.trim()) : null;
  if (!match) return null;
  const [, year, month, day, hour = '00', minute = '00', second = '00', fraction = '', sign, zoneHours, zoneMinutes] =
    match;
  const wallClock = `${year}-${month}-${day}T${hour}:${minute}:${second}.${fraction.padEnd(3, '0').slice(0, 3)}Z`;
  const time = new Date(wallClock);
  if (time.getUTCDate() !== Number(day)) return null;
  if (!sign) return wallClock;
  if (Number(zoneHours) > 23 || Number(zoneMinutes ?? 0) > 59) return null;
  const offsetMs = (Number(zoneHours) * 60 + Number(zoneMinutes ?? 0)) * 60_000;
  return new Date(time.getTime() + (sign === '+' ? -offsetMs : offsetMs)).toISOString();
}

const UNIT_MS: Record<string, number> = { h: 3_600_000, d: DAY_MS, w: 7 * DAY_MS };

/** Reads a time as callers give it: ISO 8601, Unix seconds, or an age such as `7d`. Returns an ISO time or null. */
export function readPointInTime(text: string, now: number): string | null {
  if (/^\d{9,10}$/.test(text)) return new Date(Number(text) * 1000).toISOString();
  const [, count, unit = ''] = /^(\d{1,5})([hdw])$/i.exec(text) ?? [];
  if (count) return new Date(Math.max(0, now - Number(count) * (UNIT_MS[unit.toLowerCase()] ?? 0))).toISOString();
  // An offset's `+` arrives as a space when the caller did not encode it.
  return readIsoTime(text.replace(/(:\d\d(?:[.,]\d+)?) (\d\d(?::?\d\d)?)$/, '$1+$2'));
}
