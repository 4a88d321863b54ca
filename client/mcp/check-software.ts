import { z } from 'zod';
import { refuse } from '../../shared/errors.ts';
import { shorten } from '../../shared/text.ts';
import { check } from '../check/index.ts';
import type { Finding } from '../check/types.ts';
import { openMirror } from '../mirror/open.ts';
import { type Product, summarise, type Verdict } from '../report/summarise.ts';
import { dataDate, decidingRange, fixOf, remedy } from '../report/wording.ts';
import { MAX_TEXT_LENGTH, PAGE, pageOf, text } from './page.ts';

const MAX_NEAR_NAMES = 5;

const MEANINGS: Record<Verdict, string> = {
  affected: 'A source says that this version is vulnerable.',
  unknown: 'The product has vulnerabilities that the version does not settle. It is not known to be safe.',
  not_checked: 'The catalogue cannot judge this software. It may be affected.',
  unimportant: 'Only flaws that the distribution rates unimportant were found.',
  ignored: 'Every finding is covered by an ignore rule.',
  clean: 'No record in the mirror affects this version.',
};

export const CHECK_ARGUMENTS = z.strictObject({
  vendor: text('Such as "Fortinet". Without it, the product is matched by name alone.'),
  product: text('Such as "FortiOS". Give this, `purl` or `cpe`.'),
  version: text('As the product reports it, such as "7.0.12". Without it, nothing can be cleared.'),
  purl: text('For a library or a Linux package, such as "pkg:npm/next@14.2.24".'),
  cpe: text('Such as "cpe:2.3:a:apache:tomcat:9.0.98".'),
  distro: text('The release that a Linux package is from, such as "debian-12".'),
  id: text('Also answer for this one vulnerability, such as "CVE-2024-21762".'),
  ...PAGE,
});

export async function checkSoftware(
  mirrorDir: string,
  { distro, id, limit, offset, ...software }: z.infer<typeof CHECK_ARGUMENTS>,
): Promise<Record<string, unknown>> {
  if (!software.product && !software.purl && !software.cpe) refuse('Give `product`, `purl` or `cpe`.');
  const report = await check(mirrorDir, [software], { distro });
  const product = summarise(report).products[0] as Product;
  const { result, verdict, affected, undecided, unimportant, ancient, exploited } = product;
  const exploitedFirst = [...affected, ...undecided].sort((a, b) => Number(b.kev) - Number(a.kev));
  const { items, truncated } = pageOf([...exploitedFirst, ...unimportant, ...ancient], { limit, offset }, 'findings');
  return {
    verdict: verdict === 'clean' ? 'none_found' : verdict,
    meaning: MEANINGS[verdict],
    caveats: (report.caveats ?? []).map(({ message }) => message),
    note: result.note,
    checked: result.read_as ?? { vendor: result.vendor, product: result.product, version: result.version },
    ...(!result.known && {
      near_names: result.near.slice(0, MAX_NEAR_NAMES).map(({ vendor, product }) => ({ vendor, product })),
    }),
    ...(id && { asked: answerFor(mirrorDir, id, product) }),
    counts: {
      affected: affected.length,
      exploited,
      unknown: undecided.length + ancient.length,
      unimportant: unimportant.length,
    },
    move_to: remedy(product) || null,
    findings: items.map(brief),
    truncated,
    data_date: dataDate(report),
  };
}

function answerFor(mirrorDir: string, id: string, { result }: Product): object {
  const wanted = id.trim().toUpperCase();
  const finding = result.findings.find((one) =>
    [one.id, ...(one.advisories ?? [])].some((each) => each.toUpperCase() === wanted),
  );
  if (finding) return brief(finding);
  if (!result.known) return { id, status: 'unknown', why: MEANINGS.not_checked };
  const mirror = openMirror(mirrorDir);
  try {
    const record = mirror.get('cves', wanted) ?? mirror.get('package-advisories', id.trim());
    if (!record) return { id, status: 'unknown', why: 'The mirror has no record with this id.' };
    if (record.affected.length === 0) return { id, status: 'unknown', why: 'Its record lists no product.' };
    return { id, status: 'not_listed', why: 'Its record does not list this version of this product.' };
  } finally {
    mirror.close();
  }
}

/** Leaves out what is false or absent. */
function brief(finding: Finding): object {
  const { id, status, why, severity, cvss, epss, kev, ransomware, malicious, unimportant, title } = finding;
  const fields = {
    ...{
      id,
      status,
      why,
      severity,
      cvss: cvss?.score,
      epss: epss?.score,
      exploited: kev,
      ransomware,
      malicious,
      unimportant,
    },
    range: decidingRange(finding),
    fix: fixOf(finding),
    title: title && shorten(title, MAX_TEXT_LENGTH),
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value));
}
