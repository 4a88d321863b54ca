import { z } from 'zod';
import { affectedProduct, SEVERITIES } from './cve.ts';
import { names, text, time } from './fields.ts';

export const advisoryItem = z.object({
  id: z.string(),
  title: z.string(),
  publisher: z.string(),
  summary: text,
  severity: z.enum(SEVERITIES),
  published_at: time,
  modified_at: time,
  cves: names,
  gangs: names,
  url: text,
});

const remediation = z.object({ category: z.string(), details: z.string(), url: text });

export const advisory = advisoryItem.extend({ affected: z.array(affectedProduct), remediations: z.array(remediation) });

export type AdvisoryItem = z.infer<typeof advisoryItem>;
export type Remediation = z.infer<typeof remediation>;
export type Advisory = z.infer<typeof advisory>;
