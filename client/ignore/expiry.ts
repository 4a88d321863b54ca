import { refuse } from '../../shared/errors.ts';
import { quote } from '../inventory/reading.ts';

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const TIME = /[ t]\d\d?:\d\d.*$/;

/** The day as `2026-12-31`, or null for never. A spreadsheet rewrites dates, so any that can mean one day only is read. */
export function readExpiry(text: string, where: string): string | null {
  if (/^(?:never|none|-|)$/i.test(text)) return null;
  const days = new Set(readings(text.toLowerCase().replace(TIME, '')).flatMap(dayOf));
  const [day] = days;
  if (day && days.size === 1) return day;
  const fault = day ? `may be ${[...days].join(' or ')}` : 'is not a date with a four-digit year';
  return refuse(`${where}: the expiry ${quote(text)} ${fault}. Write it as YYYY-MM-DD.`);
}

/** Each way to read the text as year, month and day. */
function readings(text: string): string[][] {
  const parts = text
    .replace(/(?<=\d)(?:st|nd|rd|th)\b/, '')
    .split(/[\s,./-]+/)
    .filter(Boolean);
  const [a = '', b = '', c = ''] = parts;
  if (parts.length !== 3) return [];
  if (a.length === 4 && /^\d/.test(a)) return [[a, b, c]];
  // No country writes the month first with dots.
  return /^\d+\.\d+\./.test(text)
    ? [[c, b, a]]
    : [
        [c, b, a],
        [c, a, b],
      ];
}

function dayOf([year = '', month = '', day = '']: string[]): string[] {
  const number = String(MONTHS.indexOf(month.slice(0, 3)) + 1 || month);
  const written = `${year}-${number.padStart(2, '0')}-${day.padStart(2, '0')}`;
  return new Date(written).toJSON()?.slice(0, 10) === written ? [written] : [];
}
