import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { DAY_MS } from '../../shared/time.ts';
import { copiesIn, readState } from '../mirror/state.ts';
import type { State } from './state.ts';

/** The code and tables that decide a finding or a match. */
const MATCHING = [
  '../check',
  '../inventory',
  '../screen',
  '../mirror/indexes',
  '../../shared/names',
  '../../shared/versions',
];
/** Sources reach the catalogue with different delays, so a record may be new to it and not the newest. */
const LAG_MS = 7 * DAY_MS;

/** Taken once, as a running process keeps its code when the files are replaced. A checkout changes under one release number. */
export const MATCHER = digestOf(MATCHING);

function digestOf(folders: string[]): string {
  const hash = createHash('sha256');
  for (const folder of folders.map((one) => fileURLToPath(new URL(one, import.meta.url)))) {
    const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
      /\.(?:js|ts|json)$/.test(name),
    );
    for (const name of names.sort()) hash.update(readFileSync(join(folder, name)));
  }
  return hash.digest('hex').slice(0, 16);
}

export function cursorsOf(mirror: string): string {
  return copiesIn(readState(mirror))
    .map(({ cursor }) => cursor)
    .join(' ');
}

/**
 * A test of whether a record of this date can explain a new verdict on an unchanged row. After an upgrade, the other
 * verdicts are the new matching's own, and are not news.
 */
export function newsTest(last: State, cursors: string): (dateOf: () => string | null) => boolean {
  if (last.matcher === MATCHER) return () => true;
  if (last.cursors === cursors) return () => false;
  return (dateOf) => Date.parse(dateOf() ?? last.data_at) >= Date.parse(last.data_at) - LAG_MS;
}
