import { readCveId } from '../../../shared/cve-id.ts';
import { isObject } from '../../../shared/is-object.ts';
import { readIsoTime } from '../../../shared/time.ts';
import type { KevFact } from '../../feeds/cves/enrichment-facts.ts';
import { badFile, cutShort, wrongFile } from '../../ingest/files/bad-file.ts';
import type { Fields } from '../../ingest/files/fields.ts';
import { type JsonPart, streamJson } from '../../ingest/files/json.ts';
import { oneLine, showValue } from '../../ingest/files/values.ts';
import type { InputFile, Parsed, Source } from '../../ingest/source.ts';
import { fetcher } from './fetcher.ts';

type Entry = Exclude<JsonPart, { member: string }>;

interface Catalogue {
  envelope: Map<string, unknown>;
  entries: Entry[];
}

const EXPECTED = "CISA's KEV catalogue";

export const kev: Source<KevFact> = {
  name: 'kev',
  version: 1,
  accepts: (path) => /\.json$/i.test(path) && !/schema[^/]*$/i.test(path),
  parse,
  fetcher,
};

async function* parse(file: InputFile): AsyncIterable<Parsed<KevFact>> {
  const catalogue = await readCatalogue(file);
  const editionAt = readEdition(file, catalogue);
  let listsEverything = checkCount(file, catalogue);
  for (const entry of catalogue.entries) {
    const item = 'item' in entry && isObject(entry.item) ? entry.item : {};
    const id = readCveId(item.cveID);
    if (id) {
      yield readEntry(id, item, editionAt);
      continue;
    }
    // The unreadable entry could be any CVE, so none may be taken as withdrawn.
    listsEverything = false;
    const reason = 'broken' in entry ? entry.broken : `cveID is not a CVE id: ${showValue(item.cveID)}`;
    yield { rejected: { where: `entry ${entry.position}`, reason } };
  }
  if (listsEverything) yield { complete: { editionAt } };
}

/** The file is small, and its date may follow its entries, so it is read whole before any fact is yielded. */
async function readCatalogue(file: InputFile): Promise<Catalogue> {
  const envelope = new Map<string, unknown>();
  const entries: Entry[] = [];
  const hasEnvelope = (): boolean => envelope.has('catalogVersion') || envelope.has('dateReleased');
  for await (const part of streamJson(file, 'vulnerabilities')) {
    if ('member' in part) envelope.set(part.member, part.value);
    else if (hasEnvelope() || entries.length > 0 || ('item' in part && isKevEntry(part.item))) entries.push(part);
    else
      throw wrongFile(file, EXPECTED, {
        ...Object.fromEntries(envelope),
        vulnerabilities: ['item' in part ? part.item : null],
      });
  }
  if (entries.length === 0 && !hasEnvelope()) throw wrongFile(file, EXPECTED, Object.fromEntries(envelope));
  return { envelope, entries };
}

function isKevEntry(item: unknown): boolean {
  return isObject(item) && 'cveID' in item;
}

function readEdition(file: InputFile, { envelope }: Catalogue): string {
  const released = envelope.get('dateReleased');
  const editionAt = readIsoTime(released);
  if (!editionAt) throw badFile(file, `needs an ISO 8601 time as its dateReleased, which is ${showValue(released)}`);
  return editionAt;
}

/** True when the file has a `count`, and holds at least that many entries. */
function checkCount(file: InputFile, { envelope, entries }: Catalogue): boolean {
  const count = Number(envelope.get('count') ?? Number.NaN);
  if (count > entries.length) throw cutShort(file, `its count is ${count}, but it holds ${entries.length}`);
  if (entries.length === 0) throw badFile(file, 'has no entries under "vulnerabilities"');
  return count > 0;
}

function readEntry(id: string, item: Fields, editionAt: string): Parsed<KevFact> {
  const reason = findFault(item);
  if (reason) return { rejected: { where: id, reason } };
  const data: KevFact = {
    vendor: oneLine(item.vendorProject) || null,
    product: oneLine(item.product) || null,
    title: oneLine(item.vulnerabilityName) || null,
    description: oneLine(item.shortDescription) || null,
    cwes: [
      ...new Set(
        JSON.stringify(item.cwes ?? [])
          .toUpperCase()
          .match(/CWE-\d+/g),
      ),
    ],
    urls: readLinks(oneLine(item.notes)),
    entry: {
      added_at: readIsoTime(item.dateAdded),
      due_at: readIsoTime(item.dueDate),
      required_action: oneLine(item.requiredAction) || null,
      ransomware: oneLine(item.knownRansomwareCampaignUse).toLowerCase() === 'known',
    },
  };
  return { fact: { feed: 'cves', id, revisedAt: null, editionAt, data } };
}

function findFault(item: Fields): string | undefined {
  const badDate = ['dateAdded', 'dueDate'].find((field) => item[field] && !readIsoTime(item[field]));
  if (badDate) return `${badDate} is not a date as YYYY-MM-DD: ${showValue(item[badDate])}`;
  const use = item.knownRansomwareCampaignUse;
  if (use && !/^\s*(un)?known\s*$/i.test(oneLine(use))) {
    return `knownRansomwareCampaignUse is neither Known nor Unknown: ${showValue(use)}`;
  }
  return undefined;
}

/** Notes are prose in which links are separated by spaces, semicolons or commas. */
function readLinks(notes: string): string[] {
  const links = notes.replace(/[;,](?=https?:)/gi, ' ').match(/https?:\/\/[^\s"<>]+/gi) ?? [];
  return [...new Set(links.map(trimPunctuation).filter((link) => URL.canParse(link)))];
}

function trimPunctuation(link: string): string {
  return link.replace(link.includes('(') ? /[.,;:]+$/ : /[.,;:)]+$/, '');
}
