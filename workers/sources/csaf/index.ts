import { isObject } from '../../../shared/is-object.ts';
import { readIsoTime } from '../../../shared/time.ts';
import { type AdvisoryFact, advisoryId, advisoryLinks } from '../../feeds/advisories/fact.ts';
import { wrongFile } from '../../ingest/files/bad-file.ts';
import { type Fields, fieldsOf, textOf } from '../../ingest/files/fields.ts';
import { readJson } from '../../ingest/files/json.ts';
import { showValue } from '../../ingest/files/values.ts';
import { readAdvisory } from '../../ingest/formats/csaf/advisory.ts';
import type { InputFile, Parsed, Source } from '../../ingest/source.ts';
import { csafFetcher } from './fetcher.ts';

/** Members that mark what a provider keeps beside its advisories: ROLIE files, metadata and schemas. */
const COMPANION_MEMBERS = ['feed', 'service', 'categories', 'metadata_version', 'aggregator', '$id'];
const PUBLIC_LABEL = /^(?:TLP:)?(?:WHITE|CLEAR)$/i;
const VERSIONS: unknown[] = ['2.0', '2.1'];
const MAX_ID_LENGTH = 200;

export const csaf: Source<AdvisoryFact> = {
  name: 'csaf',
  version: 2,
  accepts: (path) => /\.json$/i.test(path),
  parse: parseCsaf,
  fetcher: csafFetcher,
};

async function* parseCsaf(file: InputFile): AsyncIterable<Parsed<AdvisoryFact>> {
  const json = await readJson(file);
  const csaf = fieldsOf(json);
  if (isObject(csaf.document)) yield readDocument(csaf, csaf.document);
  else if (!COMPANION_MEMBERS.some((member) => member in csaf)) throw wrongFile(file, 'a CSAF document', json);
}

function readDocument(csaf: Fields, document: Fields): Parsed<AdvisoryFact> {
  const written = fieldsOf(document.tracking).id;
  const id = textOf(written);
  if (!id || id.length > MAX_ID_LENGTH || /\p{Cc}/u.test(id)) {
    return { rejected: { where: 'document', reason: `tracking.id is not an id: ${showValue(written)}` } };
  }
  const reason = findFault(document);
  if (reason) return { rejected: { where: id, reason } };
  const data = readAdvisory(csaf);
  // A correction often keeps its release date, but is generated anew.
  const editionAt = readIsoTime(fieldsOf(fieldsOf(document.tracking).generator).date);
  const recordId = advisoryId(id, siteOf(fieldsOf(document.publisher)));
  const fact = { id: recordId, links: advisoryLinks(recordId), revisedAt: data.modified_at, editionAt, data };
  // As an entry, it takes over from the fact and the suppression that the first release stored under the bare id.
  return {
    fact: { feed: 'advisories', ...fact, ...(recordId !== id && { entry: { key: recordId, clue: data.publisher } }) },
  };
}

/** The host of the publisher's namespace, else its name. */
function siteOf({ namespace, name }: Fields): string {
  const url = textOf(namespace) ?? '';
  const site = (URL.canParse(url) && new URL(url).hostname.replace(/^www\./, '')) || (textOf(name) ?? '');
  return site
    .toLowerCase()
    .replace(/[^\p{L}\d.]+/gu, '-')
    .slice(0, MAX_ID_LENGTH);
}

function findFault(document: Fields): string | undefined {
  const { tlp } = fieldsOf(document.distribution);
  const label = isObject(tlp) ? tlp.label : tlp;
  if (label !== undefined && !PUBLIC_LABEL.test(textOf(label) ?? '')) {
    return `its TLP label is ${showValue(label)}, and only public advisories are served`;
  }
  if (!VERSIONS.includes(document.csaf_version)) {
    return `csaf_version is ${showValue(document.csaf_version)}, and only "2.0" and "2.1" are read`;
  }
  if (!textOf(document.title)) return 'it has no title';
  if (!textOf(fieldsOf(document.publisher).name)) return 'it has no publisher.name';
  const tracking = fieldsOf(document.tracking);
  const badDate = ['initial_release_date', 'current_release_date'].find((field) => !readIsoTime(tracking[field]));
  return badDate && `tracking.${badDate} is not an ISO 8601 time: ${showValue(tracking[badDate])}`;
}
