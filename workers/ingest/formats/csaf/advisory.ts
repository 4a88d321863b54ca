import { z } from 'zod';
import type { Remediation } from '../../../../shared/contract/feeds/advisories/schema.ts';
import { SEVERITIES, type Severity } from '../../../../shared/contract/feeds/cves/schema.ts';
import { readCveId } from '../../../../shared/cve-id.ts';
import { htmlToText } from '../../../../shared/html.ts';
import { shorten, sortedUnique } from '../../../../shared/text.ts';
import { readIsoTime } from '../../../../shared/time.ts';
import { scrubText } from '../../../catalogue/write/scrub.ts';
import type { AdvisoryFact } from '../../../feeds/advisories/fact.ts';
import { severityOf } from '../../../feeds/cves/merge/scores.ts';
import { type Fields, fieldsOf, objectsOf, textOf } from '../../files/fields.ts';
import { readLine, readProse } from '../cve/prose.ts';
import { readCvss } from '../cve/scores.ts';
import { readWebLink } from '../rss/links.ts';
import { readTitle } from '../rss/title.ts';
import { readAffectedProducts } from './products.ts';
import ratings from './ratings.json' with { type: 'json' };

const SUMMARY_LIMIT = 1000;
const SUMMARY_CATEGORIES = ['summary', 'description', 'details'];
/** In older documents, the summary note may be a banner, a bare heading or a credit to the researcher. */
const BANNER = /^(?:ATTENTION|Vendor):|^[A-Z\s\p{P}]*$|^\w+$/u;
const CREDIT = /^[^.]{0,120}(?:reported|identified) th(?:is|ese|e) (?:vulnerabilit|issue)\w*(?: to [^.,]{1,40})?\.$/;
const SIDE_NOTE = /^(?:update|revision)\b|\bnotice$/i;
/** Code that was HTML-escaped by mistake, as in `List&lt;String&gt;`. It is decoded even in text about escaping. */
const ESCAPED_TYPE_ARGUMENTS = /\b[A-Z]\w*&lt;[A-Z?](?:[\w\s,.?]|&lt;)*(?:&gt;)+/g;

/** Publishers' own words for a severity, in lower case. */
const RATINGS = new Map(Object.entries(z.record(z.string(), z.enum(SEVERITIES)).parse(ratings)));

/** Reads a CSAF document whose title and publisher are known to be there. */
export function readAdvisory(csaf: Fields): AdvisoryFact {
  const document = fieldsOf(csaf.document);
  const tracking = fieldsOf(document.tracking);
  const vulnerabilities = objectsOf(csaf.vulnerabilities);
  const title = withoutId(readTitle(textOf(document.title) ?? ''), textOf(tracking.id));
  const titles = [title, textOf(document.title) ?? ''];
  return {
    title,
    publisher: readLine(fieldsOf(document.publisher).name) ?? '',
    summary:
      readSummary(document.notes, titles) ??
      readSummary(
        vulnerabilities.flatMap(({ notes }) => notes),
        titles,
      ),
    severity: readSeverity(document, vulnerabilities),
    published_at: readIsoTime(tracking.initial_release_date),
    modified_at: readIsoTime(tracking.current_release_date),
    cves: sortedUnique(vulnerabilities.flatMap(({ cve }) => readCveId(cve) ?? [])),
    gangs: [],
    url: readOwnLink(objectsOf(document.references)),
    products: readAffectedProducts(fieldsOf(csaf.product_tree), vulnerabilities),
    remediations: readRemediations(vulnerabilities),
  };
}

function withoutId(title: string, id: string | null): string {
  const rest = id && title.startsWith(id) ? title.slice(id.length) : '';
  return /^[ :][ :–-]*([^ :–-].*)/.exec(rest)?.[1] ?? title;
}

function readSummary(notes: unknown, titles: string[]): string | null {
  const candidates = objectsOf(notes).filter(({ title }) => !SIDE_NOTE.test(textOf(title) ?? ''));
  const ranked = SUMMARY_CATEGORIES.flatMap((wanted) => candidates.filter(({ category }) => category === wanted));
  const repeated = titles.map(comparable);
  const texts = ranked.flatMap((note) => textOf(note.text) ?? []).filter((one) => !repeated.includes(comparable(one)));
  const text = readText(texts.find((one) => !BANNER.test(one) && !CREDIT.test(one)));
  return text && shorten(text.replace(/\s+/g, ' '), SUMMARY_LIMIT);
}

function comparable(text: string): string {
  return text.toLowerCase().replace(/\s+|\.$/g, '');
}

/** The advisory's web page, or else the address of the document itself. */
function readOwnLink(references: Fields[]): string | null {
  const links = references.flatMap(({ category, url }) => (category === 'self' && readWebLink(url)) || []);
  return links.find((link) => !/\.(?:json|txt|pdf)$/i.test(link)) ?? links[0] ?? null;
}

/** Publishers repeat a remediation under every vulnerability. */
function readRemediations(vulnerabilities: Fields[]): Remediation[] {
  const distinct = new Map<string, Remediation>();
  for (const written of vulnerabilities.flatMap(({ remediations }) => objectsOf(remediations))) {
    const [category, details, url] = [textOf(written.category), readText(written.details), readWebLink(written.url)];
    if (!category || !details) continue;
    const key = [category, comparable(details), url].join('\n');
    if (!distinct.has(key)) distinct.set(key, { category, details, url });
  }
  return [...distinct.values()];
}

function readText(value: unknown): string | null {
  const [text] = readProse([{ value }]);
  if (!text) return null;
  return scrubText(text.replace(/<br ?\/?>/gi, '\n').replace(ESCAPED_TYPE_ARGUMENTS, htmlToText)).trim();
}

/** The publisher's own rating of the advisory, else the band of its highest score. */
function readSeverity(document: Fields, vulnerabilities: Fields[]): Severity {
  const rating = textOf(fieldsOf(document.aggregate_severity).text) ?? '';
  const rated = RATINGS.get(rating.toLowerCase());
  if (rated) return rated;
  // CSAF 2.1 has `metrics` in place of `scores`.
  const scored = vulnerabilities.flatMap(({ scores, metrics }) => [
    ...objectsOf(scores),
    ...objectsOf(metrics).map(({ content }) => fieldsOf(content)),
  ]);
  const bands = new Set(scored.map(bandOf));
  return SEVERITIES.find((severity) => bands.has(severity)) ?? 'UNKNOWN';
}

function bandOf(score: Fields): Severity {
  const [cvss] = [4, 3, 2].flatMap((major) => readCvss(`cvssV${major}`, score[`cvss_v${major}`], 'csaf') ?? []);
  const rated = RATINGS.get(textOf(score.qualitative_severity_rating)?.toLowerCase() ?? '');
  return cvss ? severityOf(cvss) : (rated ?? 'UNKNOWN');
}
