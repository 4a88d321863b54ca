import type { Cvss } from '../../../shared/contract/feeds/cves/schema.ts';
import { readCveId } from '../../../shared/cve-id.ts';
import { flatMap } from '../../../shared/flat-map.ts';
import { isObject } from '../../../shared/is-object.ts';
import { shorten } from '../../../shared/text.ts';
import { readIsoTime } from '../../../shared/time.ts';
import type { CveListFact } from '../../feeds/cves/record-facts.ts';
import { badField, type Fields, fieldsOf, objectsOf, rejection, textOf } from '../../ingest/files/fields.ts';
import { readAffected } from '../../ingest/formats/cve/affected.ts';
import { readConfigurations } from '../../ingest/formats/cve/configurations.ts';
import { readLine, readProse } from '../../ingest/formats/cve/prose.ts';
import { readRecordTags } from '../../ingest/formats/cve/record-tags.ts';
import { readReferences } from '../../ingest/formats/cve/references.ts';
import { readCvss, readSsvc } from '../../ingest/formats/cve/scores.ts';
import { readCwes } from '../../ingest/formats/cve/weaknesses.ts';
import type { Parsed } from '../../ingest/source.ts';

/** Enough to tell whether advice names a fix; some publishers paste pages of it. */
const ADVICE_LIMIT = 4000;

/** One CVE JSON 5 record. Null for a reserved id, which has no content yet. */
export function readCveRecord(record: unknown, where: string): Parsed<CveListFact> | null {
  const { cveMetadata, containers } = fieldsOf(record);
  const metadata = fieldsOf(cveMetadata);
  const id = readCveId(metadata.cveId);
  if (!id) return rejection(where, badField('cveMetadata.cveId', metadata.cveId, 'a CVE id'));

  const state = textOf(metadata.state)?.toLowerCase();
  if (state === 'reserved') return null;
  if (state !== 'published' && state !== 'rejected') {
    return rejection(id, badField('cveMetadata.state', metadata.state, 'PUBLISHED or REJECTED'));
  }
  const { cna, adp } = fieldsOf(containers);
  if (state === 'published' && !isObject(cna)) return rejection(id, badField('containers.cna', cna, 'an object'));

  const data = readFact(state, metadata, fieldsOf(cna), objectsOf(adp));
  return { fact: { feed: 'cves', id, revisedAt: data.modifiedAt, editionAt: null, data } };
}

function readFact(state: CveListFact['state'], metadata: Fields, cna: Fields, adps: Fields[]): CveListFact {
  const containers = [cna, ...adps];
  const across = (key: string): Fields[] => flatMap(containers, (container) => objectsOf(container[key]));
  return {
    state,
    ...readRecordTags(containers),
    description: readProse(state === 'rejected' ? cna.rejectedReasons : cna.descriptions)[0] ?? null,
    publishedAt: readIsoTime(metadata.datePublished),
    modifiedAt: newestUpdate(metadata, containers),
    metrics: [...readScores(cna, 'cna'), ...flatMap(adps, (adp) => readScores(adp, 'adp'))],
    ssvc: readSsvc(flatMap(across('metrics'), ssvcContent)),
    cwes: readCwes(flatMap(across('problemTypes'), ({ descriptions }) => objectsOf(descriptions))),
    references: readReferences(across('references')),
    statements: flatMap(containers, ({ affected, cpeApplicability }) => [
      ...readAffected(affected, 'cvelist'),
      ...readConfigurations(cpeApplicability, 'cvelist'),
    ]),
    title: readLine(cna.title),
    publicAt: readIsoTime(cna.datePublic),
    firstSeenAt: readIsoTime(fieldsOf(cna.providerMetadata).dateUpdated) ?? readIsoTime(metadata.dateReserved),
    solutions: readAdvice(across('solutions')),
    workarounds: readAdvice(across('workarounds')),
  };
}

/** An ADP can revise its container without moving the record's own `dateUpdated`. */
function newestUpdate(metadata: Fields, containers: Fields[]): string | null {
  const containerTimes = containers.map(({ providerMetadata }) => fieldsOf(providerMetadata).dateUpdated);
  const times = [metadata.dateUpdated, metadata.datePublished, metadata.dateRejected, ...containerTimes];
  return (
    flatMap(times, (time) => readIsoTime(time) ?? [])
      .sort()
      .at(-1) ?? null
  );
}

function readScores(container: Fields, source: string): Cvss[] {
  const members = flatMap(objectsOf(container.metrics), (metric) => Object.entries(metric));
  return flatMap(members, ([key, data]) => readCvss(key, data, source) ?? []);
}

function ssvcContent(metric: Fields): Fields[] {
  const { type, content } = fieldsOf(metric.other);
  return textOf(type)?.toLowerCase() === 'ssvc' ? [fieldsOf(content)] : [];
}

function readAdvice(list: Fields[]): string[] {
  return readProse(list).map((text) => shorten(text, ADVICE_LIMIT));
}
