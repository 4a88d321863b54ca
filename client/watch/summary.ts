import { counted, formatCount } from '../../shared/text.ts';
import { tidy } from '../inventory/tidy.ts';
import { summarise } from '../report/summarise.ts';
import { headline, idleRuleNote, nameAndVersion, remedy, someOf } from '../report/wording.ts';
import type { Survey } from './survey.ts';
import type { WatchSummary } from './types.ts';

const FEW = 5;

export function summariseSurvey({ check, screen, caveats }: Survey): Omit<WatchSummary, 'id'> {
  const summary = check && summarise(check);
  const named = screen?.results.filter(({ matches }) => matches.length > 0) ?? [];
  const counts = {
    products: summary?.products.length ?? 0,
    affected_products: summary?.verdicts.affected ?? 0,
    not_checked: summary?.verdicts.not_checked ?? 0,
    findings: summary?.findings.affected ?? 0,
    exploited: summary?.exploited ?? 0,
    ignored: summary?.ignored ?? 0,
    organisations: screen?.results.length ?? 0,
    organisations_named: named.length,
  };
  const urgent = summary?.products.filter(({ verdict }) => verdict === 'affected').slice(0, FEW) ?? [];
  const lines = [
    summary &&
      `${headline(summary)}. Findings: ${formatCount(counts.findings)}, of which ${formatCount(counts.exploited)} exploited; ` +
        `${formatCount(counts.ignored)} ignored. Products not checked: ${formatCount(counts.not_checked)}.`,
    ...urgent.map((product) => {
      const where = product.hosts.length > 0 ? ` on ${someOf(product.hosts, 3)}` : '';
      const fix = remedy(product) ? `. Fix: ${remedy(product)}` : '';
      return `- ${nameAndVersion(product.result)}${where}: ${counted(product.affected.length, 'finding')}, ${formatCount(product.exploited)} exploited${fix}`;
    }),
    screen &&
      `Leak claims, which are allegations, or breach notices name ${formatCount(named.length)} of ${counted(counts.organisations, 'organisation')}.`,
    ...(summary?.idleRules
      .filter(({ state }) => state === 'expired')
      .slice(0, FEW)
      .map(idleRuleNote) ?? []),
    ...new Set(caveats.map(({ message }) => message)),
    'From here on, only changes are reported. `threatseal check` and `threatseal screen` list where things stand.',
  ];
  return { text: lines.flatMap((line) => (line ? tidy(line) : [])).join('\n'), ...counts };
}
