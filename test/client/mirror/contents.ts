import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openMirror } from '../../../client/mirror/index.ts';

/** Every record of a mirror, in the form of `service.records()`. */
export function contentsOf(dir: string) {
  const mirror = openMirror(dir);
  try {
    return Object.fromEntries([...mirror.records()].map(({ feed, id, record }) => [`${feed}/${id}`, record]));
  } finally {
    mirror.close();
  }
}

export const stateOf = (dir: string) => JSON.parse(readFileSync(join(dir, 'mirror.json'), 'utf8'));

/** The files that the mirror's state does not name. */
export function litterIn(dir: string) {
  const named = readFileSync(join(dir, 'mirror.json'), 'utf8');
  return readdirSync(dir).filter((name) => name !== 'mirror.json' && !named.includes(`"${name}"`));
}
