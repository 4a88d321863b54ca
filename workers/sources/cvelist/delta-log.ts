import { readCveId } from '../../../shared/cve-id.ts';
import { compareText } from '../../../shared/text.ts';
import { readIsoTime } from '../../../shared/time.ts';
import { badFile } from '../../ingest/files/bad-file.ts';
import { fieldsOf, objectsOf } from '../../ingest/files/fields.ts';
import { streamJson } from '../../ingest/files/json.ts';
import type { InputFile } from '../../ingest/source.ts';

export interface Change {
  id: string;
  /** The time of the log entry that lists it. */
  loggedAt: string;
  /** The record's `dateUpdated` after the change, if the log gives it. */
  updatedAt: string | null;
}

export interface DeltaLog {
  oldestAt: string;
  newestAt: string;
  /** Each record's last change, oldest first. */
  changes: Change[];
}

/** Reads `cves/deltaLog.json`. Its links are ignored: they name GitHub even in a mirror. */
export async function readDeltaLog(file: InputFile): Promise<DeltaLog> {
  const times: string[] = [];
  const latest = new Map<string, Change>();
  for await (const part of streamJson(file, null)) {
    const entry = fieldsOf('item' in part ? part.item : null);
    const loggedAt = readIsoTime(entry.fetchTime);
    if (!loggedAt) throw badFile(file, `is not a CVE List delta log: entry ${times.length + 1} has no fetchTime`);
    times.push(loggedAt);
    for (const item of [entry.new, entry.updated, entry.error].flatMap(objectsOf)) {
      const id = readCveId(item.cveId);
      if (!id || (latest.get(id)?.loggedAt ?? '') >= loggedAt) continue;
      latest.set(id, { id, loggedAt, updatedAt: readIsoTime(item.dateUpdated) });
    }
  }
  const [oldestAt, newestAt] = [times.sort()[0], times.at(-1)];
  if (!oldestAt || !newestAt) throw badFile(file, 'is empty: the delta log lists no entry');
  return { oldestAt, newestAt, changes: [...latest.values()].sort((a, b) => compareText(a.loggedAt, b.loggedAt)) };
}
