import { z } from 'zod';

export const FEEDS = ['cves', 'news', 'incidents', 'breaches', 'gangs', 'advisories'] as const;
export type Feed = (typeof FEEDS)[number];

/** A source's licence and credit line, which travels with every copy of its data. */
export const notice = z.object({ source: z.string(), licence: z.string(), text: z.string(), url: z.string() });
export type Notice = z.infer<typeof notice>;
