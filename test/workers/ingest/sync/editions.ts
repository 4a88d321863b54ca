export const KEV_PATH = '/sites/default/files/feeds/known_exploited_vulnerabilities.json';

/** An invented KEV catalogue. One with more entries is a later edition. */
export function kevEdition(count: number, first = 0) {
  const vulnerabilities = Array.from({ length: count }, (_, index) => ({
    cveID: `CVE-2031-${10_000 + first + index}`,
    vendorProject: 'Acme',
    product: 'Widget',
    vulnerabilityName: 'Acme Widget Path Traversal',
    dateAdded: '2031-01-01',
  }));
  const dateReleased = new Date(Date.UTC(2031, 0, 1, 0, count)).toISOString();
  return { catalogVersion: '2031.01.01', dateReleased, count, vulnerabilities };
}
