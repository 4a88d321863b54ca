import { z } from 'zod';
import { SEVERITIES } from './cve.ts';
import { names, text, time } from './fields.ts';
import { incident } from './incident.ts';

export const LATEST_LEAKS = 20;

export const gangItem = z.object({
  slug: z.string(),
  name: z.string(),
  aliases: names,
  description: text,
  victim_count: z.int().describe('How many claims it has made.'),
  first_seen_at: time,
  last_seen_at: time,
});

const usedCve = z.object({ id: z.string(), sources: names });

/** As in the change feed and the snapshot. */
export const gang = gangItem.extend({ cves: z.array(usedCve), advisories: names });

/** As its own route gives it, with what other feeds say at that moment. */
export const joinedGang = gang.extend({
  cves: z.array(usedCve.extend({ severity: z.enum(SEVERITIES), kev: z.boolean() })),
  latest_leaks: z.array(incident).describe(`At most ${LATEST_LEAKS}.`),
});

export type GangItem = z.infer<typeof gangItem>;
export type Gang = z.infer<typeof gang>;
export type JoinedGang = z.infer<typeof joinedGang>;
