import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../../support/random.ts';
import { cveRecord, epssFile, kevFile } from '../../support/upstream-records.ts';
import { nvdFeed, type WriteInputs, writeCveArchive, writeGzipped } from './inputs.ts';

const RECORDS_PER_FEED = 10_000;
const FLAWS = ['buffer overflow', 'cross-site scripting', 'SQL injection', 'path traversal', 'use after free'];
const ACTORS = ['remote attackers', 'remote attackers', 'remote authenticated users', 'local users'];
const EFFECTS = ['execute arbitrary code', 'cause a denial of service', 'obtain sensitive information'];
const SYLLABLES = 'ka lo mi ne ru sa te vo bi do fe gu ha ji pa xe'.split(' ');

/** A made-up word for each number. */
const word = (number: number) =>
  [...(number + 16).toString(16)].map((digit) => SYLLABLES[Number.parseInt(digit, 16)]).join('');

/** Invented records, in which a few vendors and words are very common and most are rare, as in real ones. */
function outline(number: number) {
  const { random, pick, skewed } = seededRandom(number);
  const vendor = word(skewed(20_000));
  const product = word(skewed(40) + 7 * vendor.length);
  const before = `${skewed(20)}.${skewed(30)}.${skewed(10) + 1}`;
  const detail = Array.from({ length: 10 + skewed(120) }, () => word(skewed(200_000))).join(' ');
  const time = new Date(Date.UTC(2002, 0, 1) + random() * 24 * 365 * 86_400_000);
  return {
    id: `CVE-${time.getUTCFullYear()}-${10_000 + number}`,
    vendor,
    product,
    before,
    score: Math.round(20 + random() * 80) / 10,
    published: time.toISOString(),
    description: `A ${pick(FLAWS)} vulnerability in ${vendor} ${product} before ${before} allows ${pick(ACTORS)} to ${pick(EFFECTS)} via ${detail}.`,
  };
}

function nvdEntry({ id, vendor, product, before, score, published, description }: ReturnType<typeof outline>) {
  const criteria = `cpe:2.3:a:${vendor}:${product}:*:*:*:*:*:*:*:*`;
  const cvssData = { version: '3.1', baseScore: score, vectorString: 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H' };
  const cve = {
    id,
    published,
    lastModified: '2026-01-01T00:00:00.000',
    descriptions: [{ lang: 'en', value: description }],
    metrics: { cvssMetricV31: [{ source: 'nvd@nist.gov', cvssData }] },
    configurations: [{ nodes: [{ cpeMatch: [{ vulnerable: true, criteria, versionEndExcluding: before }] }] }],
    references: [1, 2, 3, 4].map((link) => ({ url: `https://${vendor}.example/advisories/${id}/${link}` })),
  };
  return { cve };
}

/** For a machine without the corpus. The CVE List has two fifths of the records, and NVD the rest. */
export const generateInputs: WriteInputs = async (size, folderOf) => {
  const numbers = Array.from({ length: size }, (_, number) => number);
  const isListed = (number: number) => number % 5 < 2;
  async function* records(): AsyncIterable<[string, string]> {
    for (const number of numbers.filter(isListed)) {
      const { id, ...rest } = outline(number);
      yield [id, JSON.stringify(cveRecord(id, rest))];
    }
  }
  await writeCveArchive(join(folderOf('cvelist'), 'cves.tar.gz'), records());
  const unlisted = numbers.filter((number) => !isListed(number));
  for (let start = 0; start < unlisted.length; start += RECORDS_PER_FEED) {
    const entries = unlisted.slice(start, start + RECORDS_PER_FEED).map((number) => nvdEntry(outline(number)));
    await writeGzipped(join(folderOf('nvd'), `${start}.json.gz`), nvdFeed(entries, '2026-01-01T00:00:00'));
  }

  const ids = numbers.map((number) => outline(number).id);
  const every = (step: number) => ids.filter((_, number) => number % step === 0);
  const scores = Object.fromEntries(ids.map((id, number) => [id, (number % 997) / 1000]));
  const exploits = every(10).map((id, number) => `${number + 1},${id}\n`);
  writeFileSync(join(folderOf('kev'), 'kev.json'), JSON.stringify(kevFile(every(100))));
  writeFileSync(join(folderOf('epss'), 'epss.csv'), epssFile('2026-01-01', scores));
  writeFileSync(join(folderOf('exploitdb'), 'files_exploits.csv'), `id,codes\n${exploits.join('')}`);
};
