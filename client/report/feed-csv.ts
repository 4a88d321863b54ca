import { z } from 'zod';
import { FEED_CONTRACTS } from '../../shared/contract/feeds/index.ts';
import type { Feed } from '../../shared/contract/feeds/names.ts';
import { isObject } from '../../shared/is-object.ts';
import { MAX_CELL_LENGTH } from '../../shared/spreadsheet.ts';
import { shorten } from '../../shared/text.ts';
import { type Cells, csvLines } from './cells.ts';

/** The contract has these numbers as decimal strings. */
const DECIMALS = new Set(['epss.score', 'epss.percentile']);

/** A row for each record, with a column for each field of the contract. `onCut` is called for each cell that is too long. */
export function renderFeedCsv(feed: Feed, records: Iterable<object>, onCut: () => void): Iterable<string> {
  const paths = pathsIn(FEED_CONTRACTS[feed].record);
  const columns = paths.map((path) => path.join('.'));
  function* rows(): Generator<Cells> {
    for (const record of records) {
      const cells: Cells = {};
      for (const [at, column] of columns.entries()) {
        const value = toCell(paths[at]?.reduce<unknown>((held, key) => (isObject(held) ? held[key] : null), record));
        if (typeof value === 'string' && value.length > MAX_CELL_LENGTH) onCut();
        if (typeof value !== 'string') cells[column] = value;
        else cells[column] = DECIMALS.has(column) ? Number(value) : shorten(value, MAX_CELL_LENGTH);
      }
      yield cells;
    }
  }
  return csvLines(columns, rows());
}

/** The paths of the fields that are not themselves objects. */
function pathsIn(schema: z.core.$ZodType): string[][] {
  if (schema instanceof z.ZodNullable || schema instanceof z.ZodOptional) return pathsIn(schema.unwrap());
  if (!(schema instanceof z.ZodObject)) return [[]];
  return Object.entries(schema.shape).flatMap(([key, field]) => pathsIn(field).map((path) => [key, ...path]));
}

function toCell(value: unknown): Cells[string] {
  if (Array.isArray(value) && !value.some((item) => typeof item === 'object')) return value.join(' | ');
  return value && typeof value === 'object' ? JSON.stringify(value) : (value as Cells[string]);
}
