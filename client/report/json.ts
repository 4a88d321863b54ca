import type { CheckReport, Finding } from '../check/types.ts';
import { getOrInsert } from '../get-or-insert.ts';
import { hasSeveralFiles } from './summarise.ts';

const MAX_FINDINGS_HELD = 50_000;
const MAX_PARTS_HELD = 100_000;

type Span = { block: Buffer; start: number; end: number };

/**
 * Yields small parts, as a large report can exceed the longest string. The mirror's age, and the name of a lone
 * file, are left out, so that the same list gives the same bytes.
 */
export function* renderJson(report: CheckReport): Generator<string | Buffer> {
  const { results, caveats = [], idle_rules = [], mirror, notices } = report;
  const namesFiles = hasSeveralFiles(results);
  const partsOf = createListEncoder();
  yield '{\n  "results": [';
  for (const [at, { where: _, findings, ignored = [], ...result }] of results.entries()) {
    const file = namesFiles ? result.file : undefined;
    const { hosts = [], line = null, purl = null, read_as = null, upgrade_to = null } = result;
    const fields = { ...result, hosts, line, purl, read_as, upgrade_to, file, ignored, findings: [] };
    const text = indented(fields, 4);
    yield `${at > 0 ? ',' : ''}\n    ${text.slice(0, text.lastIndexOf(']'))}`;
    yield* partsOf(findings);
    yield findings.length === 0 ? ']\n    }' : '\n      ]\n    }';
  }
  const { age_seconds: _, ...source } = mirror;
  yield `\n  ],${indented({ caveats, idle_rules, mirror: source, notices }, 0).slice(1)}\n`;
}

/**
 * A fleet's rows repeat a few thousand findings millions of times. So each is encoded once, beside its neighbours in
 * its first list, and a list is written as a few runs of those bytes.
 */
function createListEncoder(): (findings: Finding[]) => Buffer[] {
  const spans = new Map<Finding, Span>();
  const lists = new Map<Finding[], Buffer[]>();
  let partsHeld = 0;

  function encode(findings: Finding[]): void {
    const texts = findings.map((finding) => [finding, `,\n        ${indented(finding, 8)}`] as const);
    const block = Buffer.allocUnsafe(texts.reduce((sum, [, text]) => sum + Buffer.byteLength(text), 0));
    let end = 0;
    for (const [finding, text] of texts) {
      const start = end;
      end += block.write(text, start);
      spans.set(finding, { block, start, end });
    }
  }

  function partsOf(findings: Finding[]): Buffer[] {
    if (spans.size >= MAX_FINDINGS_HELD || partsHeld >= MAX_PARTS_HELD) {
      if (spans.size >= MAX_FINDINGS_HELD) spans.clear();
      lists.clear();
      partsHeld = 0;
    }
    encode(findings.filter((finding) => !spans.has(finding)));
    const runs: Span[] = [];
    for (const finding of findings) {
      const { block, start, end } = spans.get(finding) as Span;
      const last = runs.at(-1);
      if (last?.block === block && last.end === start) last.end = end;
      // The first finding goes without its comma.
      else runs.push({ block, start: last ? start : start + 1, end });
    }
    partsHeld += runs.length;
    return runs.map(({ block, start, end }) => block.subarray(start, end));
  }

  return (findings) => (findings.length === 0 ? [] : getOrInsert(lists, findings, () => partsOf(findings)));
}

function indented(value: unknown, spaces: number): string {
  return JSON.stringify(value, null, 2).replaceAll('\n', `\n${' '.repeat(spaces)}`);
}
