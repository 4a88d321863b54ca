import { PACKAGE_FEED } from '../../../shared/contract/feeds/names.ts';
import { findEcosystem } from '../../../shared/contract/feeds/package-advisories/ecosystems.ts';
import type { PackageAdvisoryFact } from '../../feeds/package-advisories/fact.ts';
import { ownEcosystem } from '../../feeds/package-advisories/index-keys.ts';
import { wrongFile } from '../../ingest/files/bad-file.ts';
import { badField, type Fields, fieldsOf, rejection, textOf } from '../../ingest/files/fields.ts';
import { readJson } from '../../ingest/files/json.ts';
import { readOsvAdvisory } from '../../ingest/formats/osv/advisory.ts';
import type { InputFile, Parsed, Source } from '../../ingest/source.ts';
import { fetcher } from './fetcher.ts';

const RENAMED_ID = /^(DEBIAN|ALPINE)-(CVE-\d+-\d+)$/;

export const osv: Source<PackageAdvisoryFact> = {
  name: 'osv',
  version: 1,
  // A publisher's repository also holds schemas, indexes and its tools' settings. An advisory's name has a dash.
  accepts: (path) => /-[^/\\]*\.json$/i.test(path) && !/(?:schema|package-lock)\.json$/i.test(path),
  parse,
  fetcher,
  ecosystemOf: (fact) => ('id' in fact ? ownEcosystem(fact.affected) : null),
};

async function* parse(file: InputFile): AsyncIterable<Parsed<PackageAdvisoryFact>> {
  const content = await readJson(file);
  const documents = (Array.isArray(content) ? content : [content]).map(fieldsOf);
  if (documents.length > 0 && !documents.some(isOsv)) throw wrongFile(file, 'an advisory in OSV format', content);
  for (const [index, document] of documents.entries()) yield* readDocument(document, `record ${index + 1}`);
}

function isOsv(document: Fields): boolean {
  return 'id' in document && ['modified', 'affected', 'schema_version'].some((field) => field in document);
}

function readDocument(document: Fields, position: string): Parsed<PackageAdvisoryFact>[] {
  const advisory = readOsvAdvisory(document);
  if (!advisory) return [rejection(position, badField('id', document.id, "an advisory's id"))];
  const { id, modified_at, withdrawn_at } = advisory;
  // Either of these, if it were read as absent, would silently change what the advisory matches.
  if (textOf(document.withdrawn) && !withdrawn_at)
    return [rejection(id, badField('withdrawn', document.withdrawn, 'a time'))];
  if (!Array.isArray(document.affected ?? []))
    return [rejection(id, badField('affected', document.affected, 'a list'))];

  const fact = { feed: PACKAGE_FEED, id, revisedAt: modified_at, editionAt: null, data: advisory } as const;
  const [, publisher = '', formerId] = RENAMED_ID.exec(id) ?? [];
  const moved = findEcosystem(publisher);
  if (!formerId || !moved) return [{ fact }];
  return [{ fact }, { fact: { ...fact, id: formerId, part: moved, revisedAt: null, data: { moved } } }];
}
