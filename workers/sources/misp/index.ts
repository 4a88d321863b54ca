import { isObject } from '../../../shared/is-object.ts';
import type { ProfileFact } from '../../feeds/gangs/facts.ts';
import { address } from '../../ingest/fetch/setting.ts';
import { wholeFile } from '../../ingest/fetch/whole-file.ts';
import { badFile, wrongFile } from '../../ingest/files/bad-file.ts';
import { fieldsOf } from '../../ingest/files/fields.ts';
import { readJson } from '../../ingest/files/json.ts';
import { oneLine, showValue } from '../../ingest/files/values.ts';
import type { InputFile, Parsed, Source } from '../../ingest/source.ts';
import { findProfiles, type GalaxyEntry } from './profiles.ts';

const EXPECTED = "MISP's ransomware galaxy (clusters/ransomware.json)";
const CLUSTER_URL = 'https://raw.githubusercontent.com/MISP/misp-galaxy/main/clusters/ransomware.json';

export const misp: Source<ProfileFact> = {
  name: 'misp',
  version: 2,
  // The repository has a file of the same name under galaxies/, which holds no entries.
  accepts: (path) => /ransomware[^/]*\.json$/i.test(path) && !/(^|\/)galaxies\/[^/]*$/.test(path),
  parse,
  fetcher: wholeFile(address('THREATSEAL_MISP_URL', CLUSTER_URL), 12 * 60),
};

async function* parse(file: InputFile): AsyncIterable<Parsed<ProfileFact>> {
  const { values, version } = await readCluster(file);
  const entries: GalaxyEntry[] = [];
  for (const [index, value] of values.entries()) {
    const entry = readEntry(value);
    if ('fault' in entry) yield { rejected: { where: `entry ${index + 1}`, reason: entry.fault } };
    else entries.push(entry);
  }
  // The file has a version but no date. Read as seconds since 1970, the version orders editions by itself.
  const editionAt = new Date(version * 1000).toISOString();

  for (const { slug, data } of findProfiles(entries)) {
    yield { fact: { feed: 'gangs', id: slug, part: data.name, revisedAt: null, editionAt, data } };
  }
  if (version > 0) yield { complete: { editionAt } };
}

async function readCluster(file: InputFile): Promise<{ values: unknown[]; version: number }> {
  const cluster = await readJson(file);
  if (!isObject(cluster) || !Array.isArray(cluster.values)) throw wrongFile(file, EXPECTED, cluster);
  if ((cluster.type ?? 'ransomware') !== 'ransomware') {
    throw badFile(file, `is not ${EXPECTED}; its type is ${showValue(cluster.type)}`);
  }
  if (cluster.values.length === 0) throw badFile(file, 'has no entries under "values"');
  const version = String(cluster.version ?? 0);
  if (!/^\d{1,9}$/.test(version)) {
    throw badFile(file, `needs a whole number as its version, which is ${showValue(cluster.version)}`);
  }
  return { values: cluster.values, version: Number(version) };
}

function readEntry(value: unknown): GalaxyEntry | { fault: string } {
  if (!isObject(value)) return { fault: `it is not an object: ${showValue(value)}` };
  const name = oneLine(value.value);
  if (!name) return { fault: `value is not a name: ${showValue(value.value)}` };
  const meta = fieldsOf(value.meta);
  const { description } = value;
  return {
    name,
    description,
    synonyms: readTexts(meta.synonyms),
    refs: readTexts(meta.refs),
    links: readTexts(meta.links),
  };
}

/** A list of texts, or one text alone. */
function readTexts(value: unknown): string[] {
  return [value].flat().map(oneLine).filter(Boolean);
}
