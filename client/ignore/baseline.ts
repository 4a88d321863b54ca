import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { z } from 'zod';
import { messageOf, refuse } from '../../shared/errors.ts';
import type { Acceptance, CheckReport, Finding } from '../check/types.ts';
import { decodeText } from '../decode-text.ts';
import { getOrInsert } from '../get-or-insert.ts';
import { splitFindings } from './apply-rules.ts';
import { identityOf } from './rule.ts';

const name = z.object({ vendor: z.string().nullable(), product: z.string() });
const finding = z.object({
  id: z.string(),
  status: z.string(),
  kev: z.boolean().optional(),
  advisories: z.array(z.string()).optional(),
  ignored_by: z.object({ kind: z.string() }).optional(),
});
const earlierReport = z.object({
  results: z.array(
    name.extend({
      purl: z.string().nullish(),
      read_as: name.extend({ version: z.string().nullable() }).nullish(),
      hosts: z.array(z.string()).default([]),
      findings: z.array(finding),
      ignored: z.array(finding).default([]),
    }),
  ),
});

type Earlier = z.infer<typeof finding>;
type Row = z.infer<typeof earlierReport>['results'][number];

export interface Baseline {
  name: string;
  /** The findings of each row by id, under its product and host. */
  rows: Map<string, Map<string, Earlier>[]>;
}

/** Reads the output of an earlier `check --json`. */
export async function readBaseline(path: string): Promise<Baseline> {
  const rows: Baseline['rows'] = new Map();
  for (const row of await readResults(path)) {
    // What a rule covered then must come back when the rule goes.
    const held = [...row.findings, ...row.ignored.filter(({ ignored_by }) => ignored_by?.kind === 'baseline')];
    const byId = new Map(held.map((one) => [one.id, one]));
    for (const host of row.hosts.length > 0 ? row.hosts : [''])
      for (const key of keysOf(row, host)) getOrInsert(rows, key, () => []).push(byId);
  }
  return { name: basename(path), rows };
}

/** Sets aside what the baseline has for the same product and host, unless it has since been confirmed or exploited. */
export function applyBaseline(report: CheckReport, { name: where, rows }: Baseline): CheckReport {
  const acceptance: Acceptance = { kind: 'baseline', reason: 'In the baseline', expires: null, where };
  const results = report.results.map((result) => {
    const byHost = (result.hosts?.length ? result.hosts : ['']).map((host) =>
      [...keysOf(result, host), ...keysOf(result, '')].flatMap((key) => rows.get(key) ?? []),
    );
    const isOld = (now: Finding): boolean => byHost.every((earlier) => earlier.some((byId) => holds(byId, now)));
    return { ...result, ...splitFindings(result, (one) => (isOld(one) ? acceptance : undefined)) };
  });
  return { ...report, results };
}

/** An advisory that has since been given a CVE is the same finding. */
function holds(byId: Map<string, Earlier>, { id, advisories = [], status, kev }: Finding): boolean {
  const earlier = [id, ...advisories].map((one) => byId.get(one)).find(Boolean);
  return earlier !== undefined && (earlier.status === 'affected' || status !== 'affected') && (earlier.kev || !kev);
}

/** The name as written outlives a change in how it is read, and the name as read outlives a version in the name. */
function keysOf(row: Pick<Row, 'vendor' | 'product' | 'purl' | 'read_as'>, host: string): string[] {
  const names = new Set([
    identityOf({ ...row, purl: row.purl ?? undefined, read_as: row.read_as ?? undefined }),
    identityOf({ vendor: row.vendor, product: row.product }),
  ]);
  return [...names].map((one) => `${host.toLowerCase()}\n${one}`);
}

async function readResults(path: string): Promise<Row[]> {
  try {
    const { data } = earlierReport.safeParse(JSON.parse(decodeText(await readFile(path)).text));
    if (data) return data.results;
    throw new Error('it has no results in that form');
  } catch (cause) {
    const message = `Cannot read the baseline ${path}, which must be the output of \`check --json\`: ${messageOf(cause)}`;
    refuse(message, { cause });
  }
}
