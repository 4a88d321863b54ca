export const FEEDS = ['cves', 'news', 'incidents', 'breaches', 'gangs', 'advisories'] as const;
export type Feed = (typeof FEEDS)[number];

/** A source's licence and credit line, which travels with every copy of its data. */
export interface Notice {
  source: string;
  licence: string;
  text: string;
  url: string;
}
