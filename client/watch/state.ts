import { accessSync, constants, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { lock } from 'proper-lockfile';
import { z } from 'zod';
import { hasCode, messageOf, refuse, ThreatsealError } from '../../shared/errors.ts';
import { isObject } from '../../shared/is-object.ts';
import { syncFolder } from '../../shared/sync-folder.ts';
import type { Alert, WatchSummary } from './types.ts';

const FORMAT = 'threatseal-watch';
const VERSION = 1;
const STALE_MS = 5000;
const WAIT_UP_TO_15_MINUTES = { retries: 3600, factor: 1, minTimeout: 250 };

/** What has been told of a finding. `advisory` is the package advisory that reported it. */
const mark = z.object({
  status: z.enum(['affected', 'unknown', 'ignored']),
  kev: z.literal(true).optional(),
  fix: z.literal(true).optional(),
  advisory: z.string().optional(),
});
const held = z.object({
  vendor: z.string().nullable(),
  product: z.string(),
  version: z.string().nullable(),
  /** The row's identity as written, and as it was read. */
  written: z.string(),
  read: z.string(),
  file: z.string().nullable(),
  hosts: z.array(z.string()),
  marks: z.record(z.string(), mark),
});
const message = z.object({
  id: z.string(),
  alerts: z.array(z.custom<Alert>(isObject)),
  summary: z.custom<WatchSummary>(isObject).nullable(),
  pending: z.array(z.enum(['output', 'webhook', 'email'])),
  /** The recipients who have it, while others do not. */
  mailed: z.array(z.string()),
});
const heading = z.object({ format: z.literal(FORMAT), version: z.int() });
const state = heading.extend({
  /** How many messages there have been. With it, a change that happens twice has two ids. */
  messages: z.int(),
  /** The matching code and the data that the last pass used. */
  matcher: z.string(),
  cursors: z.string(),
  data_at: z.string(),
  products: z.array(held),
  organisations: z.array(z.string()),
  /** The claims and notices, expired rules and caveats that have been told. */
  mentions: z.array(z.string()),
  expired: z.array(z.string()),
  stale: z.array(z.string()),
  outbox: z.array(message),
});

export type Mark = z.infer<typeof mark>;
export type Held = z.infer<typeof held>;
export type Message = z.infer<typeof message>;
export type State = Omit<z.infer<typeof state>, 'format' | 'version'>;

export interface StateFile {
  /** Null before the first run. */
  found: State | null;
  save(next: State): void;
  release(): Promise<void>;
}

/** Locks the file for one pass. The lock of a killed pass lapses by itself. */
export async function openState(path: string): Promise<StateFile> {
  try {
    mkdirSync(dirname(path), { recursive: true });
    accessSync(dirname(path), constants.W_OK);
  } catch (error) {
    refuse(`Cannot keep the state in ${path}: ${messageOf(error)}`);
  }
  const options = { realpath: false, stale: STALE_MS, retries: WAIT_UP_TO_15_MINUTES, onCompromised() {} };
  const unlock = await lock(path, options).catch((cause) => {
    throw new ThreatsealError('service_failed', `Cannot lock ${path}: ${messageOf(cause)}`, { cause });
  });
  const release = (): Promise<void> => unlock().catch(() => {});
  try {
    let text = readText(path);
    const save = (next: State): void => {
      // A long check does not renew the lock, so another pass may have taken it.
      if (readText(path) !== text)
        throw new ThreatsealError('service_failed', `Another process took over ${path}, so this pass was dropped.`);
      text = `${JSON.stringify({ format: FORMAT, version: VERSION, ...next })}\n`;
      writeText(path, text);
    };
    return { found: text === '' ? null : parseState(text, path), save, release };
  } catch (error) {
    await release();
    throw error;
  }
}

function readText(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    return hasCode(error, 'ENOENT') ? '' : refuse(`Cannot read the state ${path}: ${messageOf(error)}`);
  }
}

/** Only its owner may read it, as it lists what is vulnerable and where. */
function writeText(path: string, text: string): void {
  try {
    writeFileSync(`${path}.next`, text, { mode: 0o600, flush: true });
    renameSync(`${path}.next`, path);
    syncFolder(dirname(path));
  } catch (cause) {
    throw new ThreatsealError('service_failed', `Cannot write the state ${path}: ${messageOf(cause)}`, { cause });
  }
}

function parseState(text: string, path: string): State {
  const unusable = `${path} is damaged, or is not the state of \`threatseal watch\`. Restore it, or name a new file to start over.`;
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    refuse(unusable);
  }
  const version = heading.safeParse(value).data?.version ?? VERSION;
  if (version > VERSION)
    refuse(`${path} has format ${version}, and this release reads up to ${VERSION}. Upgrade Threatseal.`);
  return state.safeParse(value).data ?? refuse(unusable);
}
