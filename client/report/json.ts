import type { CheckReport, Finding } from '../check/types.ts';
import { hasSeveralFiles } from './summarise.ts';

const MAX_FINDINGS_HELD = 50_000;

/**
 * Yields small parts, as a large report can exceed the longest string. The mirror's age, and the name of a lone
 * file, are left out, so that the same list gives the same bytes.
 */
export function* renderJson(report: CheckReport): Generator<string | Buffer> {
  const { results, caveats = [], idle_rules = [], mirror, notices } = report;
  const namesFiles = hasSeveralFiles(results);
  // A fleet's rows repeat a few thousand findings millions of times, so each is encoded once, with its comma.
  const written = new Map<Finding, Buffer>();
  function encode(finding: Finding): Buffer {
    if (written.size >= MAX_FINDINGS_HELD) written.clear();
    const bytes = Buffer.from(`,\n        ${indented(finding, 8)}`);
    written.set(finding, bytes);
    return bytes;
  }
  yield '{\n  "results": [';
  for (const [at, { where: _, findings, ignored = [], ...result }] of results.entries()) {
    const file = namesFiles ? result.file : undefined;
    const { hosts = [], line = null, purl = null, read_as = null, upgrade_to = null } = result;
    const fields = { ...result, hosts, line, purl, read_as, upgrade_to, file, ignored, findings: [] };
    const text = indented(fields, 4);
    yield `${at > 0 ? ',' : ''}\n    ${text.slice(0, text.lastIndexOf(']'))}`;
    let isFirst = true;
    for (const finding of findings) {
      const bytes = written.get(finding) ?? encode(finding);
      yield isFirst ? bytes.subarray(1) : bytes;
      isFirst = false;
    }
    yield isFirst ? ']\n    }' : '\n      ]\n    }';
  }
  const { age_seconds: _, ...source } = mirror;
  yield `\n  ],${indented({ caveats, idle_rules, mirror: source, notices }, 0).slice(1)}\n`;
}

function indented(value: unknown, spaces: number): string {
  return JSON.stringify(value, null, 2).replaceAll('\n', `\n${' '.repeat(spaces)}`);
}
