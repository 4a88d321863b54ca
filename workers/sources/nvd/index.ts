import type { Cvss } from '../../../shared/contract/feeds/cves/schema.ts';
import { readCveId } from '../../../shared/cve-id.ts';
import { flatMap } from '../../../shared/flat-map.ts';
import { readIsoTime } from '../../../shared/time.ts';
import type { NvdFact } from '../../feeds/cves/record-facts.ts';
import { badFile, cutShort, wrongFile } from '../../ingest/files/bad-file.ts';
import { badField, type Fields, fieldsOf, objectsOf, rejection, textOf } from '../../ingest/files/fields.ts';
import { streamJson } from '../../ingest/files/json.ts';
import { readAffected } from '../../ingest/formats/cve/affected.ts';
import { readConfigurations } from '../../ingest/formats/cve/configurations.ts';
import { readProse } from '../../ingest/formats/cve/prose.ts';
import { readRecordTags } from '../../ingest/formats/cve/record-tags.ts';
import { readReferences } from '../../ingest/formats/cve/references.ts';
import { readCvss, readSsvc } from '../../ingest/formats/cve/scores.ts';
import { readCwes } from '../../ingest/formats/cve/weaknesses.ts';
import type { InputFile, Parsed, Source } from '../../ingest/source.ts';
import { fetcher } from './fetcher.ts';

const EXPECTED = 'an NVD 2.0 feed or API page';

export const nvd: Source = {
  name: 'nvd',
  version: 2,
  accepts: (path) => /\.json$/i.test(path),
  parse,
  fetcher,
};

async function* parse(file: InputFile): AsyncIterable<Parsed<NvdFact>> {
  const envelope: Fields = {};
  let count = 0;
  let isNvd = false;
  for await (const event of streamJson(file, 'vulnerabilities')) {
    if ('member' in event) {
      envelope[event.member] = event.value;
      refuseRetiredFormat(file, event.member);
      isNvd ||= envelope.format === 'NVD_CVE';
      continue;
    }
    const where = `record ${++count}`;
    if ('broken' in event) {
      yield rejection(where, event.broken);
      continue;
    }
    // KEV's list is called `vulnerabilities` too.
    isNvd ||= 'cve' in fieldsOf(event.item) && 'id' in fieldsOf(fieldsOf(event.item).cve);
    if (!isNvd) throw wrongFile(file, EXPECTED, { ...envelope, vulnerabilities: [event.item] });
    yield readNvdRecord(event.item, where, readIsoTime(envelope.timestamp));
  }
  if (!isNvd) throw wrongFile(file, EXPECTED, envelope);
  refuseShortFile(file, envelope.resultsPerPage, count);
}

/** The top-level members of a 1.1 feed all start with `CVE_`. */
function refuseRetiredFormat(file: InputFile, member: string): void {
  if (!member.startsWith('CVE_')) return;
  throw badFile(file, "is in NVD's retired 1.1 format: import the 2.0 feeds (nvdcve-2.0-*.json.gz) instead");
}

function refuseShortFile(file: InputFile, promised: unknown, count: number): void {
  if (typeof promised !== 'number' || count >= promised) return;
  throw cutShort(file, `its header promises ${promised} records, but it holds ${count}`);
}

/** One element of `vulnerabilities`. */
export function readNvdRecord(item: unknown, where: string, editionAt: string | null): Parsed<NvdFact> {
  const cve = fieldsOf(fieldsOf(item).cve);
  const id = readCveId(cve.id);
  if (!id) return rejection(where, badField('cve.id', cve.id, 'a CVE id'));
  const data = readFact(cve);
  // Without its time, a revision could not be ordered against the stored one.
  if (!data.modifiedAt) return rejection(id, badField('cve.lastModified', cve.lastModified, 'a time'));
  return { fact: { feed: 'cves', id, revisedAt: data.modifiedAt, editionAt, data } };
}

function readFact(cve: Fields): NvdFact {
  const metrics = fieldsOf(cve.metrics);
  const assessments = flatMap(Object.entries(metrics), ([key, list]) =>
    key.startsWith('ssvc') ? objectsOf(list) : [],
  );
  return {
    state: textOf(cve.vulnStatus)?.toLowerCase() === 'rejected' ? 'rejected' : 'published',
    ...readRecordTags(objectsOf(cve.cveTags)),
    description: readProse(cve.descriptions)[0] ?? null,
    publishedAt: readIsoTime(cve.published),
    modifiedAt: readIsoTime(cve.lastModified),
    metrics: readScores(metrics, cve.sourceIdentifier),
    ssvc: readSsvc(assessments.map(({ ssvcData }) => fieldsOf(ssvcData))),
    cwes: readCwes(flatMap(objectsOf(cve.weaknesses), ({ description }) => objectsOf(description))),
    references: readReferences(objectsOf(cve.references)),
    statements: readConfigurations(cve.configurations, 'nvd'),
    relayedStatements: flatMap(objectsOf(cve.affected), ({ affectedData }) => readAffected(affectedData, 'nvd')),
  };
}

function readScores(metrics: Fields, assigner: unknown): Cvss[] {
  return flatMap(Object.entries(metrics), ([key, list]) =>
    flatMap(objectsOf(list), ({ source, cvssData }) => readCvss(key, cvssData, scorer(source, assigner)) ?? []),
  );
}

function scorer(source: unknown, assigner: unknown): string {
  if (source === 'nvd@nist.gov') return 'nvd';
  return source === assigner ? 'cna' : 'adp';
}
