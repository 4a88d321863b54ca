import type { CheckResult, Finding } from '../check/types.ts';
import { getOrInsert } from '../get-or-insert.ts';
import { identityOf } from '../ignore/rule.ts';
import type { Held, Mark } from './state.ts';

/** A row as it is now, on whichever hosts. */
export interface Current extends Omit<Held, 'hosts' | 'marks'> {
  result: CheckResult;
}

export type Cause = 'updated' | 'removed' | 'withdrawn' | 'corrected';

export type Change = { id: string; hosts: string[]; isSameRow: boolean } & (
  | {
      type: 'newly_affected' | 'newly_exploited' | 'fix_available';
      row: Current;
      finding: Finding;
      earlier: Mark | undefined;
    }
  | { type: 'resolved'; row: Held; cause: Cause }
);

/** Whether the record behind a finding is in the mirror, and still stands. */
export type RecordState = (id: string, mark: Mark) => 'live' | 'withdrawn' | 'missing';

/** One product on some hosts, then and now. It may be there in several versions. */
interface Pairing {
  before: Held[];
  after: Current[];
  hosts: string[];
}

/** What changed between the held rows and the results, and the rows to hold next. */
export function compareFindings(
  held: Held[],
  results: CheckResult[],
  recordState: RecordState,
): { changes: Change[]; next: Held[] } {
  const changes: Change[] = [];
  const next = new Map<string, Held>();
  for (const pairing of pair(held, results)) {
    const marks = new Map(pairing.after.map((row) => [row, markOpen(row, pairing, changes)]));
    markGone(pairing, marks, recordState, changes);
    for (const [{ result: _, ...row }, own] of marks) {
      const { hosts } = getOrInsert(next, JSON.stringify([row, own]), () => ({ ...row, hosts: [], marks: own }));
      for (const host of pairing.hosts) hosts.push(host);
    }
  }
  return { changes, next: [...next.values()] };
}

/** Hosts with the same rows then and now share a pairing, so a fleet costs what its distinct rows do. */
function pair(held: Held[], results: CheckResult[]): Iterable<Pairing> {
  const byHost = new Map<string, { host: string; products: Map<string, Omit<Pairing, 'hosts'>> }>();
  const slot = (host: string, { file, written }: Held | Current): Omit<Pairing, 'hosts'> => {
    const { products } = getOrInsert(byHost, host.toLowerCase(), () => ({ host, products: new Map() }));
    return getOrInsert(products, `${file}\n${written}`, () => ({ before: [], after: [] }));
  };
  const distinct = new Map<string, Current>();
  for (const result of results) {
    const { vendor, product, version, purl, file = null, ignored = [], hosts } = result;
    const key = JSON.stringify([
      vendor,
      product,
      version,
      purl,
      file,
      result.findings.length,
      ignored.map(({ id }) => id),
    ]);
    const row = getOrInsert(distinct, key, () => {
      const [written, read] = [identityOf({ vendor, product, purl }), identityOf(result)];
      return { vendor, product, version, written, read, file, result };
    });
    for (const host of hosts?.length ? hosts : ['']) slot(host, row).after.push(row);
  }
  for (const row of held) for (const host of row.hosts) slot(host, row).before.push(row);

  const numbers = new Map<Held | Current, number>();
  const pairings = new Map<string, Pairing>();
  for (const { host, products } of byHost.values()) {
    const all = [...products.values()];
    const isKept = ({ before, after }: Omit<Pairing, 'hosts'>): boolean => before.length > 0 && after.length > 0;
    // What left a host is compared with what came to it, since a name may hold a version and a file a date.
    const moved = all.filter((one) => !isKept(one));
    const renamed = { before: moved.flatMap(({ before }) => before), after: moved.flatMap(({ after }) => after) };
    for (const one of [...all.filter(isKept), renamed]) {
      const [before, after] = [[...new Set(one.before)], [...new Set(one.after)]];
      const key = [...before, ...after].map((row) => getOrInsert(numbers, row, () => numbers.size)).join();
      getOrInsert(pairings, key, () => ({ before, after, hosts: [] })).hosts.push(host);
    }
  }
  return pairings.values();
}

/** Marks a row's findings. A mark is never taken back while its finding lasts, so a source that wavers is told once. */
function markOpen(row: Current, { before, hosts }: Pairing, changes: Change[]): Held['marks'] {
  const marks: Held['marks'] = {};
  const isSameRow = before.some((one) => isSame(one, row));
  for (const { id } of row.result.ignored ?? []) marks[id] = { status: 'ignored' };
  for (const finding of row.result.findings) {
    const { id, kev, advisories = [], fixed_version } = finding;
    // An advisory that has since been given a CVE is the same finding.
    const told = before.flatMap((one) => [id, ...advisories].flatMap((name) => one.marks[name] ?? []));
    const earlier = told.find(({ status }) => status === 'affected') ?? told[0];
    const [is, was] = [finding.status === 'affected', earlier?.status === 'affected'];
    const [wasExploited, hadFix] = [told.some((one) => one.kev), told.some((one) => one.fix)];
    if (!is && !was && !kev) continue;
    const tell = (type: 'newly_affected' | 'newly_exploited' | 'fix_available'): unknown =>
      changes.push({ type, id, row, finding, earlier, hosts, isSameRow });
    if (is && !was) tell('newly_affected');
    else if (kev && !wasExploited) tell('newly_exploited');
    if (is && was && fixed_version && !hadFix) tell('fix_available');
    marks[id] = {
      status: is || was ? 'affected' : 'unknown',
      kev: kev || wasExploited || undefined,
      fix: (is && fixed_version !== null) || hadFix || undefined,
      advisory: advisories[0],
    };
  }
  return marks;
}

/** A finding that is gone is resolved, unless it went because its row or its record can no longer be judged. */
function markGone(
  { before, after, hosts }: Pairing,
  marks: Map<Current, Held['marks']>,
  recordState: RecordState,
  changes: Change[],
): void {
  const present = new Set(
    after
      .flatMap(({ result }) => [...result.findings, ...(result.ignored ?? [])])
      .flatMap((one) => [one.id, ...(one.advisories ?? [])]),
  );
  for (const row of before) {
    const gone = Object.entries(row.marks).filter(([id, { status }]) => status === 'affected' && !present.has(id));
    if (gone.length === 0) continue;
    const same = after.find((one) => isSame(row, one));
    const successor = same ?? after.find((one) => one.written === row.written || one.read === row.read);
    for (const [id, mark] of gone) {
      const record = successor && recordState(id, mark);
      if (successor && record !== 'withdrawn' && (record === 'missing' || !successor.result.known)) {
        Object.assign(marks.get(successor) ?? {}, { [id]: mark });
        continue;
      }
      const cause = record === 'withdrawn' ? record : same ? 'corrected' : successor ? 'updated' : 'removed';
      changes.push({ type: 'resolved', id, row, cause, hosts, isSameRow: same !== undefined });
    }
  }
}

function isSame(a: Held, b: Current): boolean {
  return a.written === b.written && a.version === b.version;
}
