import { z } from 'zod';
import { summary, text, time } from './fields.ts';

export const SEVERITIES = ['CRITICAL', 'HIGH', 'MEDIUM', 'LOW', 'NONE', 'UNKNOWN'] as const;
export type Severity = (typeof SEVERITIES)[number];

const versionStatus = z.enum(['affected', 'unaffected', 'unknown']);

const cvss = z.object({
  score: z.number(),
  version: z.string(),
  vector: text,
  source: z.string().describe('Who gave the score: `cna`, `nvd` or `adp`.'),
});

const epss = z.object({
  score: z.string().describe('A decimal from 0 to 1.'),
  percentile: z.string().describe('A decimal from 0 to 1.'),
  date: z.iso.date().describe('The day of the stored score.'),
});

const range = z.object({
  status: versionStatus,
  from: text.describe('`null` is an open end.'),
  from_inclusive: z.boolean(),
  to: text.describe('`null` is an open end.'),
  to_inclusive: z.boolean(),
  readable: z.boolean().describe('False when the bounds cannot be compared with a version.'),
  raw: z.string().describe('What the source wrote.'),
});

const statement = z.object({
  source: z.string(),
  vendor: text,
  product: text,
  cpes: z.array(z.string()),
  purl: text,
  default_status: versionStatus.nullable(),
  ranges: z.array(range).describe('The first range that holds a version decides it.'),
});

export const affectedProduct = z.object({
  vendor: text,
  product: z.string(),
  versionRange: text.describe('Such as `>=2.0 <2.15.0 || =1.2.17`; `*` is all versions; `null` when no source says.'),
});

const affectedEntry = affectedProduct.extend({ statements: z.array(statement) });

export const cveItem = z.object({
  id: z.string(),
  title: text,
  summary,
  severity: z.enum(SEVERITIES),
  cvss: cvss.nullable(),
  epss: epss.nullable(),
  kev: z.boolean().describe("Listed in CISA's Known Exploited Vulnerabilities catalogue."),
  exploit: z.boolean().describe('Public exploit code is known.'),
  ransomware: z.boolean().describe('Known to be used by ransomware gangs.'),
  published_at: time,
  modified_at: time,
  affected: z.array(affectedProduct),
});

const reference = z.object({ url: z.string(), tags: z.array(z.string()) });
const kevEntry = z.object({ added_at: time, due_at: time, required_action: text, ransomware: z.boolean() });
const exploit = z.object({ source: z.string(), id: text, url: text });
const ssvc = z.object({ exploitation: text, automatable: text, technical_impact: text });

const patch = z.object({
  status: z.enum(['available', 'workaround', 'unknown']),
  fixed_versions: z.array(z.string()),
  urls: z.array(z.string()),
  basis: z.array(z.string()).describe('The kinds of evidence behind the status.'),
});

export const cve = cveItem.extend({
  state: z.enum(['published', 'rejected']),
  disputed: z.boolean(),
  description: text,
  affected: z.array(affectedEntry),
  metrics: z.array(cvss),
  cwes: z.array(z.string()),
  references: z.array(reference),
  kev_entry: kevEntry.nullable(),
  exploits: z.array(exploit),
  ssvc: ssvc.nullable(),
  gangs: z.array(z.string()),
  advisories: z.array(z.string()),
  sources: z.array(z.string()),
  patch,
});

export type VersionStatus = z.infer<typeof versionStatus>;
export type Range = z.infer<typeof range>;
export type Statement = z.infer<typeof statement>;
export type AffectedProduct = z.infer<typeof affectedProduct>;
export type AffectedEntry = z.infer<typeof affectedEntry>;
export type Cvss = z.infer<typeof cvss>;
export type Epss = z.infer<typeof epss>;
export type Reference = z.infer<typeof reference>;
export type KevEntry = z.infer<typeof kevEntry>;
export type Exploit = z.infer<typeof exploit>;
export type Ssvc = z.infer<typeof ssvc>;
export type Patch = z.infer<typeof patch>;
export type CveItem = z.infer<typeof cveItem>;
export type Cve = z.infer<typeof cve>;
