import type { Cve, Reference } from '../../../../shared/contract/feeds/cves/schema.ts';
import { SUMMARY_LIMIT } from '../../../../shared/contract/fields.ts';
import { flatMap } from '../../../../shared/flat-map.ts';
import { shorten, singleSpaced, sortedUnique } from '../../../../shared/text.ts';
import type { KnownFact } from '../../../catalogue/fact.ts';
import { scrubText } from '../../../catalogue/write/scrub.ts';
import { mergeAffected } from './affected.ts';
import { type Evidence, gatherEvidence } from './evidence.ts';
import { nicknamesOf } from './nicknames.ts';
import { assessPatch } from './patch.ts';
import { mergeReferences } from './references.ts';
import { rankScores, severityOf } from './scores.ts';

/** The ids of the other feeds' records that name a CVE. */
interface Links {
  gangs: string[];
  advisories: string[];
  packageAdvisories?: string[] | undefined;
}

/** Merges one CVE's facts into its record. Returns null if they are only scores or exploits. */
export function mergeCve(id: string, facts: KnownFact[], links: Links): Cve | null {
  const evidence = gatherEvidence(facts);
  const { cvelist, kev, records, state } = evidence;
  if (records.length === 0 && !kev) return null;

  const description = describe(evidence);
  const references = collectReferences(evidence);
  const metrics = state === 'rejected' ? [] : rankScores(evidence);
  const products = state === 'rejected' ? [] : mergeAffected(evidence, description);
  const ssvc = records.find((record) => record.ssvc)?.ssvc ?? null;
  const cvss = metrics[0] ?? null;
  return {
    id,
    title: chooseTitle(id, evidence),
    summary: description && shorten(singleSpaced(description), SUMMARY_LIMIT),
    severity: severityOf(cvss),
    cvss,
    // EPSS is stored apart and added when the record is read.
    epss: null,
    kev: kev !== undefined,
    exploit:
      evidence.exploits.length > 0 ||
      ssvc?.exploitation === 'poc' ||
      references.some(({ tags }) => tags.includes('exploit')),
    ransomware: kev?.entry.ransomware === true || links.gangs.length > 0,
    kev_added_at: kev?.entry.added_at ?? null,
    nicknames: state === 'rejected' ? [] : nicknamesOf(id, [description, kev?.description]),
    published_at: publicationTime(evidence),
    modified_at: sortedTimes([cvelist?.modifiedAt, evidence.nvd?.modifiedAt]).at(-1) ?? kev?.entry.added_at ?? null,
    state,
    disputed: records.some((record) => record.disputed) || /^\*\* ?DISPUTED ?\*\*/.test(description ?? ''),
    description,
    affected: products.map(({ entry }) => entry),
    metrics,
    cwes: collectCwes(evidence),
    references,
    kev_entry: kev?.entry ?? null,
    exploits: evidence.exploits,
    ssvc,
    gangs: sortedUnique(links.gangs),
    advisories: sortedUnique(links.advisories),
    package_advisories: sortedUnique(links.packageAdvisories ?? []),
    sources: sortedUnique(facts.map(({ source }) => source)),
    patch: assessPatch(evidence, { description, products, references }),
  };
}

/** Scrubs before the summary is truncated, because a truncated link would escape the scrubbing on write. */
function describe({ records, kev }: Evidence): string | null {
  const description = records.find((record) => record.description)?.description ?? kev?.description;
  return description ? scrubText(description) : null;
}

/** Some CNAs fill the title with the id or a placeholder. */
function chooseTitle(id: string, { cvelist, kev }: Evidence): string | null {
  return [cvelist?.title, kev?.title].find((title) => title && ![id, 'N/A'].includes(title.toUpperCase())) ?? null;
}

function publicationTime({ cvelist, nvd, kev }: Evidence): string | null {
  return (
    sortedTimes([cvelist?.publishedAt, nvd?.publishedAt])[0] ??
    cvelist?.publicAt ??
    sortedTimes([cvelist?.firstSeenAt, kev?.entry.added_at])[0] ??
    null
  );
}

function sortedTimes(times: Array<string | null | undefined>): string[] {
  return times.filter((time) => typeof time === 'string').sort();
}

function collectReferences({ records, kev }: Evidence): Reference[] {
  const notes = (kev?.urls ?? []).map((url) => ({ url, tags: [] }));
  return mergeReferences([...flatMap(records, (record) => record.references), ...notes]);
}

function collectCwes({ records, kev }: Evidence): string[] {
  const cwes = new Set([...flatMap(records, (record) => record.cwes), ...(kev?.cwes ?? [])]);
  const numberOf = (cwe: string): number => Number(cwe.slice('CWE-'.length));
  return [...cwes].sort((a, b) => numberOf(a) - numberOf(b));
}
