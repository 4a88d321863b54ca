import type { CveListFact } from '../../feeds/cves/record-facts.ts';
import { wrongFile } from '../../ingest/files/bad-file.ts';
import { fieldsOf, rejection } from '../../ingest/files/fields.ts';
import { MAX_RECORD_BYTES, parseJson, RECORD_TOO_LARGE } from '../../ingest/files/json.ts';
import { readWhole } from '../../ingest/files/text.ts';
import type { InputFile, Parsed, Source } from '../../ingest/source.ts';
import { fetcher } from './fetcher.ts';
import { readCveRecord } from './record.ts';

export const cvelist: Source = {
  name: 'cvelist',
  version: 2,
  // The repository also holds its change logs, its schemas and the settings of its tools.
  accepts: (path) => /\.json$/i.test(path) && !/(?:^|[/\\:])(?:delta(?:Log)?|package(?:-lock)?)\.json$/i.test(path),
  parse,
  fetcher,
};

async function* parse(file: InputFile): AsyncIterable<Parsed<CveListFact>> {
  const bytes = await readWhole(file);
  if (bytes.length > MAX_RECORD_BYTES && holdsOneRecord(bytes)) return yield rejection('record 1', RECORD_TOO_LARGE);
  const content = parseJson(file, bytes);
  const records: unknown[] = Array.isArray(content) ? content : [content];
  if (records.length > 0 && !records.some(isCveRecord)) throw wrongFile(file, 'a CVE JSON 5 record', content);
  for (const [index, record] of records.entries()) {
    const parsed = readCveRecord(record, `record ${index + 1}`);
    if (parsed) yield parsed;
  }
}

function holdsOneRecord(json: Buffer): boolean {
  const first = json.indexOf('"cveMetadata"');
  return first >= 0 && first === json.lastIndexOf('"cveMetadata"');
}

function isCveRecord(value: unknown): boolean {
  const { dataType, cveMetadata } = fieldsOf(value);
  return dataType === 'CVE_RECORD' || cveMetadata !== undefined;
}
