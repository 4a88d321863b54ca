import { ThreatsealError } from '../../shared/errors.ts';
import { shorten } from '../../shared/text.ts';
import type { InventoryRow } from '../check/types.ts';

/** What reading a file has gathered so far. A problem stops the check; a warning goes with its result. */
export interface Reading {
  rows: InventoryRow[];
  warnings: string[];
  problems: string[];
}

export function refuse(message: string): never {
  throw new ThreatsealError('bad_input', message);
}

export function quote(value: string): string {
  return `"${shorten(value.replace(/\s+/g, ' ').trim(), 80)}"`;
}
