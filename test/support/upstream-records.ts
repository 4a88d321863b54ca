export interface CveOutline {
  vendor?: string;
  product?: string;
  before?: string;
  score?: number;
  published?: string | null;
  updated?: string;
  title?: string;
  description?: string;
  state?: 'PUBLISHED' | 'REJECTED';
}

/** An invented record in the CVE Record Format. */
export function cveRecord(id: string, outline: CveOutline = {}) {
  const { vendor = 'Acme', product = 'Anvil', before = '2.0', score, title, state = 'PUBLISHED' } = outline;
  const { published = '2024-01-01T00:00:00', updated = '2024-06-01T00:00:00Z', description = 'A flaw.' } = outline;
  const text = [{ lang: 'en', value: description }];
  const versions = [{ version: '0', lessThan: before, status: 'affected', versionType: 'semver' }];
  const vectorString = 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H';
  const metrics = score === undefined ? [] : [{ cvssV3_1: { version: '3.1', baseScore: score, vectorString } }];
  const content =
    state === 'REJECTED'
      ? { rejectedReasons: text }
      : { title, descriptions: text, affected: [{ vendor, product, versions }], metrics };
  return {
    dataType: 'CVE_RECORD',
    dataVersion: '5.1',
    cveMetadata: { cveId: id, state, datePublished: published ?? undefined, dateUpdated: updated },
    containers: { cna: { providerMetadata: { shortName: 'acme' }, ...content } },
  };
}

export function kevFile(ids: string[], released = '2025-01-01T00:00:00.000Z') {
  const vulnerabilities = ids.map((cveID) => ({
    cveID,
    vendorProject: 'Acme',
    product: 'Anvil',
    vulnerabilityName: 'Acme Anvil Flaw',
    dateAdded: '2024-12-01',
    shortDescription: 'Anvil has a flaw.',
    requiredAction: 'Apply mitigations.',
    dueDate: '2024-12-22',
    knownRansomwareCampaignUse: 'Unknown',
  }));
  return {
    title: 'Known Exploited Vulnerabilities',
    catalogVersion: '1',
    dateReleased: released,
    count: ids.length,
    vulnerabilities,
  };
}

export function epssFile(day: string, scores: Record<string, number>) {
  const rows = Object.entries(scores).map(([id, score]) => `${id},${score},0.5\n`);
  return `#model_version:v2025.03.14,score_date:${day}T00:00:00Z\ncve,epss,percentile\n${rows.join('')}`;
}

export const cveIds = (count: number, first = 1000) => Array.from({ length: count }, (_, n) => `CVE-2024-${first + n}`);

export const leakPost = (gang: string, title: string, discovered = '2024-05-10 08:00:00') => ({
  post_title: title,
  group_name: gang,
  discovered,
});

export const trackedVictim = (gang: string, victim: string, rest = {}) => ({
  victim,
  group: gang,
  discovered: '2024-05-10 09:00:00.000000',
  attackdate: '2024-05-09 00:00:00.000000',
  activity: 'Not Found',
  country: '',
  domain: '',
  ...rest,
});

export const hibpBreach = (name: string, domain: string, rest = {}) => ({
  Name: name.replace(/\W/g, ''),
  Title: name,
  Domain: domain,
  BreachDate: '2024-05-01',
  AddedDate: '2024-06-01T00:00:00Z',
  ModifiedDate: '2024-06-01T00:00:00Z',
  PwnCount: 1000,
  Description: 'A <a href="https://news.example/">breach</a>.',
  DataClasses: ['Email addresses'],
  IsVerified: true,
  IsFabricated: false,
  IsSpamList: false,
  IsMalware: false,
  ...rest,
});

export function rssFile(items: Array<{ title: string; link: string; description?: string; date?: string }>) {
  const entries = items.map(
    ({ title, link, description = '', date = 'Mon, 01 Jul 2024 12:00:00 +0000' }) =>
      `<item><title>${title}</title><link>${link}</link><description>${description}</description><pubDate>${date}</pubDate></item>`,
  );
  return `<?xml version="1.0"?><rss version="2.0"><channel><title>Example Wire</title><link>https://wire.example/</link>${entries.join('')}</channel></rss>`;
}

export const jointAdvisory = (id: string, gang: string, cves: string[], date?: string) =>
  rssFile([
    {
      title: `#StopRansomware: ${gang} Ransomware`,
      link: `https://www.cisa.gov/news-events/cybersecurity-advisories/${id}`,
      description: `The actors exploit ${cves.join(' and ')}.`,
      date,
    },
  ]);
