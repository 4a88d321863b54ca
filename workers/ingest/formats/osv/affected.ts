import { isDistribution } from '../../../../shared/contract/feeds/package-advisories/ecosystems.ts';
import type {
  AffectedPackage,
  PackageEvent,
  PackageRange,
} from '../../../../shared/contract/feeds/package-advisories/schema.ts';
import { sortedUnique } from '../../../../shared/text.ts';
import { type Fields, fieldsOf, objectsOf, textOf, textsOf } from '../../files/fields.ts';
import { readSeverity } from './severity.ts';

const EVENT_KINDS = ['introduced', 'fixed', 'last_affected', 'limit'] as const;

/** A document's distinct `affected` entries. One that names no package is about a repository, and is left out. */
export function readAffected(document: Fields): AffectedPackage[] {
  const ubuntuPriority = objectsOf(document.severity).find(({ type }) => type === 'Ubuntu')?.score;
  const entries = objectsOf(document.affected)
    .map((entry) => readEntry(entry, ubuntuPriority))
    .filter((entry) => entry !== null);
  // Comparing whole entries is costly, and only those of one package can be equal.
  if (new Set(entries.map(({ ecosystem, name }) => `${ecosystem} ${name}`)).size === entries.length) return entries;
  return [...new Map(entries.map((entry) => [JSON.stringify(entry), entry])).values()];
}

function readEntry(entry: Fields, ubuntuPriority: unknown): AffectedPackage | null {
  const named = fieldsOf(entry.package);
  const [ecosystem, name] = [textOf(named.ecosystem), textOf(named.name)];
  if (!ecosystem || !name) return null;
  const specific = fieldsOf(entry.ecosystem_specific);
  const database = fieldsOf(entry.database_specific);

  const given = objectsOf(entry.ranges)
    .map(readRange)
    .filter((range) => range !== null);
  const ordered = given.filter(({ type }) => type !== 'GIT');
  // A distribution's list of versions is generated from its ranges.
  const versions = ordered.length > 0 && isDistribution(ecosystem) ? [] : [...new Set(textsOf(entry.versions))];
  const isOpen = ordered.some(({ events }) => events.at(-1)?.introduced !== undefined);
  const lastKnown = isOpen ? textOf(database.last_known_affected_version_range) : null;
  const urgency = textOf(specific.urgency ?? specific.ubuntu_priority ?? ubuntuPriority)?.toLowerCase() ?? null;
  return {
    ecosystem,
    name,
    versionRange: describeVersions(ordered, versions, lastKnown),
    ranges: ordered.length > 0 || versions.length > 0 ? ordered : given,
    versions,
    last_known_affected: lastKnown,
    urgency: urgency === 'not yet assigned' ? null : urgency,
    informational: textOf(database.informational),
    severity: readSeverity(entry.severity, specific.severity, urgency),
    binaries: sortedUnique(objectsOf(specific.binaries).flatMap(binaryNames)),
    architectures: readArchitectures(named, specific),
  };
}

function readRange(range: Fields): PackageRange | null {
  const type = textOf(range.type)?.toUpperCase();
  const events: PackageEvent[] = [];
  for (const event of objectsOf(range.events)) {
    for (const kind of EVENT_KINDS) {
      const version = textOf(event[kind]);
      if (version) events.push({ [kind]: version });
    }
  }
  return type && events.length > 0 ? { type, events } : null;
}

/** Ubuntu's older records map each name to its version. */
function binaryNames(binary: Fields): string[] {
  return 'binary_name' in binary ? textsOf([binary.binary_name]) : Object.keys(binary);
}

function readArchitectures(named: Fields, specific: Fields): string[] {
  const inPurl = /[?&]arch=(?!source\b|src\b)([\w-]+)/.exec(textOf(named.purl) ?? '')?.[1];
  if (inPurl === undefined && specific.affects === undefined) return [];
  return sortedUnique([...textsOf([inPurl]), ...textsOf(fieldsOf(specific.affects).arch)]);
}

function describeVersions(ranges: PackageRange[], versions: string[], lastKnown: string | null): string | null {
  const spans = ranges.flatMap(({ events }) => describeSpans(events, lastKnown));
  const parts = new Set(spans.length > 0 ? spans : versions.map((version) => `=${version}`));
  return parts.has('*') ? '*' : [...parts].join(' || ') || null;
}

function describeSpans(events: PackageEvent[], lastKnown: string | null): string[] {
  const spans: string[] = [];
  let from: string | undefined;
  const close = (upper: string): void => {
    if (from !== undefined) spans.push(`${from === '0' ? '' : `>=${from}`} ${upper}`.trim() || '*');
    from = undefined;
  };
  for (const { introduced, fixed, last_affected, limit } of events) {
    if (introduced) from ??= introduced;
    else if (last_affected) close(`<=${last_affected}`);
    else if (limit !== '*') close(`<${fixed ?? limit}`);
  }
  close(lastKnown?.replaceAll(' ', '') ?? '');
  return spans;
}
