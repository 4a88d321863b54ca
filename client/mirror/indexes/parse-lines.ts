import type { SegmentLine } from '../state.ts';

const BEFORE_ENTRIES = Buffer.from(',"affected":[');
/** In canonical JSON, the member that follows a CVE's `affected`. */
const AFTER_ENTRIES = Buffer.from('],"cvss":');

/**
 * Parses a segment's lines as `JSON.parse` would. Half of the text is CVEs' `affected`, which often repeats that of the
 * line before. Such lines share one array, which tells a builder that it may reuse its work.
 */
export function createLineParser(): (line: Buffer) => SegmentLine {
  let last = { text: '[]', affected: [] };

  function parseApart(line: Buffer): SegmentLine | undefined {
    const before = line.indexOf(BEFORE_ENTRIES);
    const after = before < 0 ? -1 : line.indexOf(AFTER_ENTRIES, before);
    if (after < 0) return undefined;
    const [start, end] = [before + BEFORE_ENTRIES.length - 1, after + 1];
    const text = line.toString('utf8', start, end);
    try {
      if (text !== last.text) last = { text, affected: JSON.parse(text) };
      const parsed = JSON.parse(`${line.toString('utf8', 0, start)}null${line.toString('utf8', end)}`);
      if (parsed.record.affected !== null) return undefined;
      parsed.record.affected = last.affected;
      return parsed;
    } catch {
      // The members are in another order, or the line is damaged.
      return undefined;
    }
  }

  return (line) => parseApart(line) ?? JSON.parse(line.toString());
}
