import type { Canonical } from '../../../shared/envelope/canonical.ts';
import { sortedUnique } from '../../../shared/text.ts';
import { type RecordTexts, SAMPLE_SOURCE } from '../feed-model.ts';
import { recordText } from '../record-text.ts';

// Inside a JSON string a quote is escaped, and no nested object has these keys, so each matches just once.
const EPSS = /"epss":(?:null|\{[^}]*\})/;
const SOURCES = /"sources":(\[[^\]]*\])/;

/** Puts a score into a stored record. EPSS touches nearly every record, and merging them all again doubles an import. */
export function amendEpss(stored: RecordTexts, factData: string): RecordTexts {
  const sources: string[] = JSON.parse(SOURCES.exec(stored.full)?.[1] ?? '[]');
  if (sources.includes(SAMPLE_SOURCE)) return stored;
  const epss = `"epss":${recordText(JSON.parse(factData))}`;
  const credited = `"sources":${JSON.stringify(sortedUnique([...sources, 'epss']))}`;
  return {
    ...stored,
    full: stored.full.replace(EPSS, epss).replace(SOURCES, credited) as Canonical,
    item: stored.item.replace(EPSS, epss) as Canonical,
  };
}
