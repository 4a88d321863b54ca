import { parse as parseCsv } from 'csv-parse/sync';
import { readIsoTime } from '../../../shared/time.ts';
import { below } from '../../ingest/fetch/setting.ts';
import { badFile, wrongFile } from '../../ingest/files/bad-file.ts';
import { fieldsOf, objectsOf, textOf } from '../../ingest/files/fields.ts';
import { readJson } from '../../ingest/files/json.ts';
import { readText } from '../../ingest/files/text.ts';
import { readWebLink } from '../../ingest/formats/rss/links.ts';
import type { InputFile } from '../../ingest/source.ts';

/** One document in a provider's index. */
export interface IndexEntry {
  url: string;
  updated: string;
  /** Where its hash may be, the strongest first. */
  hashUrls: string[];
}

const OPEN_LABEL = /^(?:WHITE|CLEAR|UNLABELED)$/i;

/** The public indexes in a `provider-metadata.json`: its ROLIE feeds, else the `changes.csv` of its folders. */
export async function readProviderIndexes(file: InputFile, base: string): Promise<string[]> {
  const distributions = objectsOf(fieldsOf(await readJson(file)).distributions);
  const feeds = distributions
    .flatMap(({ rolie }) => objectsOf(fieldsOf(rolie).feeds))
    .filter(({ tlp_label }) => OPEN_LABEL.test(textOf(tlp_label) ?? ''))
    .flatMap(({ url }) => readWebLink(url, base) ?? []);
  if (feeds.length > 0) return feeds;
  const folders = distributions.flatMap(({ directory_url, directory }) => {
    // CSAF 2.1 gives a directory a label of its own.
    const { url = directory_url, tlp_label = 'CLEAR' } = fieldsOf(directory);
    return (OPEN_LABEL.test(textOf(tlp_label) ?? '') && readWebLink(url, base)) || [];
  });
  if (folders.length === 0) throw badFile(file, 'names no public ROLIE feed and no directory');
  return folders.map((folder) => below(folder, 'changes.csv'));
}

export async function readRolieFeed(file: InputFile, base: string): Promise<IndexEntry[]> {
  const json = await readJson(file);
  const { entry } = fieldsOf(fieldsOf(json).feed);
  if (!Array.isArray(entry)) throw wrongFile(file, 'a ROLIE feed', [json]);
  return objectsOf(entry).flatMap(({ content, link, updated }) => {
    const linked = (relation: string): string[] =>
      objectsOf(link).flatMap(({ rel, href }) => (rel === relation && readWebLink(href, base)) || []);
    const url = readWebLink(fieldsOf(content).src, base) ?? linked('self')[0];
    return url ? [{ url, updated: textOf(updated) ?? '', hashUrls: linked('hash').sort().reverse() }] : [];
  });
}

export async function readChanges(file: InputFile, base: string): Promise<IndexEntry[]> {
  const text = await readText(file);
  const entries = readRows(text).flatMap(([path = '', updated = '']) => {
    const url = readIsoTime(updated) && readWebLink(withoutOwnFolders(path, base), base);
    return url ? [{ url, updated, hashUrls: [`${url}.sha512`, `${url}.sha256`] }] : [];
  });
  if (entries.length === 0) throw wrongFile(file, 'a changes.csv of paths and times', text);
  return entries;
}

function readRows(text: string): string[][] {
  return parseCsv(text, { relax_column_count: true, relax_quotes: true, skip_records_with_error: true, trim: true });
}

/** Paths should start in the file's folder, but some providers start them higher up. */
function withoutOwnFolders(path: string, base: string): string {
  const folder = new URL('.', base).pathname;
  const parts = path.split('/');
  for (let count = parts.length - 1; count > 0; count--) {
    if (folder.endsWith(`/${parts.slice(0, count).join('/')}/`)) return parts.slice(count).join('/');
  }
  return path;
}
