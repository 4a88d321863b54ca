import { corpusPath } from '../support/corpus.ts';

const IMPORTS: Record<string, string[]> = {
  cvelist: ['vuln/cve5/vulnrichment-2025-01-24.tar.gz', 'vuln/cve5/cvelist-critical-2025-08-09.reserialised.tar.gz'],
  nvd: ['vuln/nvd/feeds-official', 'vuln/nvd/api-cache'],
  kev: ['vuln/kev/kev-2026-03-13.json.gz'],
  epss: ['vuln/epss/epss_scores-2025-04-22.csv.gz'],
  exploitdb: ['vuln/exploits/exploitdb-files_exploits.csv.gz'],
};

/** The files of the reference catalogue, by source. */
export const referenceImports = () =>
  Object.entries(IMPORTS).map(([source, paths]) => ({ source, paths: paths.map((path) => corpusPath(path)) }));
