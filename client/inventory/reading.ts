import { shorten } from '../../shared/text.ts';
import type { InventoryRow } from '../check/types.ts';

/** What reading a file has gathered so far. A problem stops the check; a warning goes with its result. */
export interface Reading {
  rows: InventoryRow[];
  warnings: string[];
  problems: string[];
  /** Other files that this one refers to. */
  includes: string[];
  /** The release of the system that the file belongs to. */
  distro?: string;
  /** A lock file may rightly list nothing. */
  mayBeEmpty?: boolean;
}

export const MAX_BYTES = 128 * 2 ** 20;
export const TOO_LARGE = 'it is larger than the limit of 128 MB. Split it, and name all the parts.';

export function emptyReading(): Reading {
  return { rows: [], warnings: [], problems: [], includes: [] };
}

/** An .xlsx workbook is a ZIP file. */
export function isWorkbook(bytes: Buffer): boolean {
  return bytes.toString('hex', 0, 4) === '504b0304';
}

export function quote(value: string): string {
  return `"${shorten(value.replace(/\s+/g, ' ').trim(), 80)}"`;
}
