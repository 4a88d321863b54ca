import type { Acceptance, CheckReport, CheckResult, Finding, IdleRule, IgnoredFinding } from '../check/types.ts';
import { getOrInsert } from '../get-or-insert.ts';
import { ANY_ID, hasExpired, type IgnoreRule, matcherOf } from './rule.ts';

interface LiveRule {
  rule: IgnoreRule;
  at: number;
  ids: string[];
  isTarget(result: CheckResult): boolean;
  isWithin(result: CheckResult): boolean;
  hosts: RegExp[];
}

type Split = Required<Pick<CheckResult, 'findings' | 'ignored'>>;

/** Moves the findings that the rules cover to each result's `ignored`, and lists the rules that are expired or unused. */
export function applyRules(report: CheckReport, rules: IgnoreRule[], now = new Date()): CheckReport {
  const live = rules.filter((rule) => !hasExpired(rule, now)).map(compile);
  const used = new Set<IgnoreRule>();
  const subjects = new Map(
    report.results.filter(({ where }) => where === 'metadata.component').map((one) => [one.file, one]),
  );
  // A fleet's rows share their findings, so each list is split once for each way that the rules fall on its hosts.
  const aimed = new Map<string, LiveRule[]>();
  const splits = new Map<Finding[], Map<string, Split>>();

  function isAimedAt(result: CheckResult, { rule, isTarget, isWithin }: LiveRule): boolean {
    const subject = subjects.get(result.file);
    if (rule.within) return isTarget(result) && (!subject?.purl || isWithin(subject));
    return isTarget(result) || (rule.kind === 'vex' && subject !== undefined && isTarget(subject));
  }

  const results = report.results.map((result) => {
    const { vendor, product, version, purl, file, findings } = result;
    if (findings.length === 0) return result;
    const forRow = getOrInsert(aimed, JSON.stringify([vendor, product, version, purl, file]), () =>
      live.filter((one) => isAimedAt(result, one)),
    );
    const byHost = (result.hosts?.length ? result.hosts : [null]).map((host) =>
      forRow.filter(({ hosts }) => hosts.length === 0 || (host !== null && hosts.some((one) => one.test(host)))),
    );
    const key = byHost.map((some) => some.map(({ at }) => at)).join(';');
    const known = getOrInsert(splits, findings, () => new Map());
    return {
      ...result,
      ...getOrInsert(known, key, () => splitFindings(result, (finding) => acceptance(finding, byHost, used))),
    };
  });
  const idle_rules = rules
    .filter((rule) => !used.has(rule))
    .map(
      (rule): IdleRule => ({ id: rule.id, state: hasExpired(rule, now) ? 'expired' : 'unused', ...acceptanceOf(rule) }),
    );
  return { ...report, results, idle_rules };
}

/** A row's findings, without and with an acceptance. */
export function splitFindings(result: CheckResult, accept: (finding: Finding) => Acceptance | undefined): Split {
  const findings: Finding[] = [];
  const ignored: IgnoredFinding[] = [...(result.ignored ?? [])];
  for (const finding of result.findings) {
    const ignored_by = accept(finding);
    if (ignored_by) ignored.push({ ...finding, ignored_by });
    else findings.push(finding);
  }
  return { findings, ignored };
}

/** A row that lists several hosts keeps a finding until it is accepted on all of them. */
function acceptance(finding: Finding, byHost: LiveRule[][], used: Set<IgnoreRule>): Acceptance | undefined {
  const ids = [ANY_ID, finding.id, ...(finding.advisories ?? [])].map((id) => id.toUpperCase());
  const covering = byHost.map((rules) => rules.filter((one) => one.ids.some((id) => ids.includes(id))));
  for (const { rule } of covering.flat()) used.add(rule);
  const first = covering[0]?.[0];
  return first && covering.every((some) => some.length > 0) ? acceptanceOf(first.rule) : undefined;
}

function acceptanceOf({ kind, reason, expires, where }: IgnoreRule): Acceptance {
  return { kind, reason, expires, where };
}

function compile(rule: IgnoreRule, at: number): LiveRule {
  const pattern = (host: string): string => host.replace(/[\\^$.+?()[\]{}|]/g, '\\$&').replace(/\*+/g, '.*');
  return {
    rule,
    at,
    ids: [rule.id, ...(rule.aliases ?? [])],
    isTarget: matcherOf(rule.target),
    isWithin: matcherOf(rule.within ?? rule.target),
    hosts: rule.hosts.map((host) => new RegExp(`^${pattern(host)}$`, 'i')),
  };
}
