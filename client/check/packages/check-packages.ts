import type { Cve } from '../../../shared/contract/feeds/cves/schema.ts';
import { getOrInsert } from '../../get-or-insert.ts';
import { openPackageIndex, type PackageIndex } from '../../mirror/indexes/packages/read.ts';
import { type Headline, headlineOf } from '../../mirror/indexes/products/format.ts';
import type { OpenSegments } from '../../mirror/log/read-segments.ts';
import type { Copy } from '../../mirror/state.ts';
import type { Caveat, CheckResult, InventoryRow } from '../types.ts';
import { type Answer, answer } from './answer.ts';
import { comparePackageUrgency } from './flaws.ts';
import { askAboutLibrary, createSystemAsker, type Obstacle, type Question } from './questions.ts';
import { type Library, readPackage, type SystemPackage } from './read-package.ts';
import { readDistroOption } from './release.ts';
import { trackScopes } from './scopes.ts';
import { addedByRecords, byUpstream } from './upstream.ts';

export interface PackageChecker {
  /** Decides a package by its advisories. `upstream` is what CVE records say of the row, and stands for any other row. */
  check(row: InventoryRow, upstream: CheckResult): CheckResult;
  /** Says which advisories that the rows checked so far need are missing or stale. */
  caveats(): Caveat[];
}

const OBSTACLES: Record<Obstacle['obstacle'], string> = {
  distribution: 'No package advisories cover this distribution.',
  release: "The distribution's release is not known. Name it with --distro.",
  source: 'The file does not name the source package, by which the advisories are listed.',
};

/** `segments` must be opened with `PACKAGE_INDEX`. `distro` is the release of the packages that name none. */
export function createPackageChecker(
  copy: Copy,
  segments: OpenSegments,
  rows: InventoryRow[],
  distro?: string,
): PackageChecker {
  const index = openPackageIndex(segments);
  const ask = createAsker(index, rows, distro);
  const headlines = new Map<string, Headline | null>();
  const readCve = (id: string): Headline | null => getOrInsert(headlines, id, () => readHeadline(segments, id));
  const answers = new Map<string, Answer>();
  const scopes = trackScopes(copy, index);

  function check(row: InventoryRow, upstream: CheckResult): CheckResult {
    const asked = ask(row);
    if (!asked) return upstream;
    const { one, question } = asked;
    const isGuess = 'type' in one && one.isGuess;
    if ('obstacle' in question) return isGuess ? upstream : byUpstream(upstream, one, OBSTACLES[question.obstacle]);
    const { scope, name, version, scheme, postings } = question;
    if (isGuess && (postings.length === 0 || !index.covers(scope))) return upstream;
    const key = JSON.stringify([scope, name, version, 'type' in one && [one.name, one.architecture]]);
    const { findings, upgrade_to } = getOrInsert(answers, key, () => answer(question, readCve));
    if (!scopes.require(scope)) return byUpstream(upstream, one, scopes.describeLack([scope]), findings);
    const isReadable = version !== null && scheme.isReadable(version);
    const added = addedByRecords(index, question, one, upstream.findings);
    const fixes = [upgrade_to, ...('registry' in one ? added.map(({ fixed_version }) => fixed_version) : [])];
    return {
      ...upstream,
      read_as: { vendor: scope, product: name, version },
      upgrade_to:
        fixes
          .filter((fix) => fix !== null)
          .sort(scheme.compare)
          .at(-1) ?? null,
      known: isReadable || findings.length > 0,
      note: isReadable ? null : describeVersion(version),
      matched: [{ vendor: scope, product: name, cve_count: new Set(postings.map(({ id }) => id)).size }],
      near: [],
      findings: [...findings, ...added].sort(comparePackageUrgency),
    };
  }

  return { check, caveats: scopes.caveats };
}

type Asked = { one: Library | SystemPackage; question: Question | Obstacle };

/** A system's packages are read together: those of one file, and of one host where the file names hosts. */
function createAsker(index: PackageIndex, rows: InventoryRow[], distro?: string): (row: InventoryRow) => Asked | null {
  const given = distro === undefined ? undefined : readDistroOption(distro);
  const packages = new Map(rows.map((row) => [row, readPackage(row, given?.distribution)]));
  const systemOf = ({ file = '' }: InventoryRow, host = ''): string => `${file}\n${host}`;
  const systems = new Map<string, SystemPackage[]>();
  for (const [row, one] of packages) {
    if (!one || !('type' in one)) continue;
    for (const host of row.hosts?.length ? row.hosts : [''])
      getOrInsert(systems, systemOf(row, host), () => []).push(one);
  }
  const askers = new Map<string, ReturnType<typeof createSystemAsker>>();
  return (row) => {
    const one = packages.get(row);
    if (!one) return null;
    if ('registry' in one) return { one, question: askAboutLibrary(index, one) };
    const system = systemOf(row, row.hosts?.[0]);
    const asker = getOrInsert(askers, system, () => createSystemAsker(index, systems.get(system) ?? [], given));
    return { one, question: asker(one) };
  };
}

function readHeadline(segments: OpenSegments, id: string): Headline | null {
  const line = segments.read('cves', id);
  const cve: Cve | null = line && JSON.parse(line.toString()).record;
  return cve && cve.state !== 'rejected' ? headlineOf(cve) : null;
}

function describeVersion(version: string | null): string {
  return version === null ? 'The file gives no version.' : 'The version is not a release that can be compared.';
}
