import type { Scheme } from '../../../shared/versions/schemes/scheme.ts';
import type { PackageIndex, PackagePosting } from '../../mirror/indexes/packages/read.ts';
import { SCHEMES } from './ecosystems.ts';
import { evaluate } from './evaluate.ts';
import type { Flaw } from './flaws.ts';
import type { Library, SystemPackage } from './read-package.ts';
import { createReleaseFinder, type Release } from './release.ts';
import { hasEpoch, isAbout, isOfSameKind, minorReleaseOf, withinStream, withLikelyEpoch } from './rpm-rules.ts';
import { boundsOf, createSourceFinder } from './sources.ts';

/** A package as advisories know it, with all that they say of it. */
export interface Question {
  scope: string;
  name: string;
  version: string | null;
  scheme: Scheme;
  postings: PackagePosting[];
  /** Drops or weakens a flaw by a rule of the distribution's. */
  narrow?(flaw: Flaw): Flaw[];
}

/** Why no advisories can be looked up for a package. */
export interface Obstacle {
  obstacle: 'distribution' | 'release' | 'source';
}

const ANY_ARCHITECTURE = ['all', 'noarch', 'src', 'source'];
/** A rebuild without a change of the source. */
const BINARY_REBUILD = /\+b\d+$/;
/** Products built on Red Hat Enterprise Linux add letters to its tag: `el8sat`, `el9ap`. */
const LAYERED_PRODUCT = /\.el\d+[a-z]/;

export function askAboutLibrary(index: PackageIndex, { registry, name, version }: Library): Question {
  const isExact = registry.keepsCase && name !== name.toLowerCase();
  const postings = index.postings(registry.ecosystem, name).filter((posting) => !isExact || posting.name === name);
  return { scope: registry.ecosystem, name, version, scheme: SCHEMES[registry.scheme], postings };
}

/** A package's neighbours in its file show what the file leaves out: the release, the sources, the epochs. */
export function createSystemAsker(
  index: PackageIndex,
  file: SystemPackage[],
  given?: Release,
): (one: SystemPackage) => Question | Obstacle {
  const findRelease = createReleaseFinder(file, given);
  const findSource = createSourceFinder(index, file);
  const givesEpochs = file.some(({ type, version }) => type === 'rpm' && hasEpoch(version));

  return (one) => {
    const release = findRelease(one);
    if (!release) return { obstacle: one.vendor || one.distro ? 'distribution' : 'release' };
    if (one.type === 'rpm' && LAYERED_PRODUCT.test(one.version ?? '')) return { obstacle: 'distribution' };
    if (release.number === null) return { obstacle: 'release' };
    const { ecosystem, lists, type } = release.distribution;
    const scope = release.number ? `${ecosystem}:${release.number}` : ecosystem;
    const source = lists === 'binary' ? one.name : findSource(one, scope);
    if (source === null && lists === 'source' && index.covers(scope)) return { obstacle: 'source' };

    const name = source ?? one.name;
    const postings = [...new Set(lists === 'both' ? [name, one.name] : [name])]
      .flatMap((each) => index.postings(scope, each))
      .filter((posting) => fitsArchitecture(posting, one));
    const question = { scope, name, version: one.version, scheme: SCHEMES[type], postings };
    if (type === 'rpm') return withRpmRules(index, question, givesEpochs);
    if (type === 'apk') return question;
    const version = one.source?.version ?? one.version?.replace(BINARY_REBUILD, '') ?? null;
    return ecosystem === 'Ubuntu' ? withUbuntuPro(index, { ...question, version }) : { ...question, version };
  };
}

function fitsArchitecture({ entry: { architectures } }: PackagePosting, { architecture }: SystemPackage): boolean {
  if (architecture === null || architectures.length === 0) return true;
  return (
    [architecture, ...architectures].some((one) => ANY_ARCHITECTURE.includes(one)) ||
    architectures.includes(architecture)
  );
}

/** Where an advisory has entries for both, Ubuntu Pro's decide a package that came from it (`+esm1`). */
function withUbuntuPro(index: PackageIndex, question: Question): Question {
  const { scope, name, version, postings } = question;
  const pro = index.postings(`${scope}:Pro`, name);
  const [preferred, others] = /[+~]esm\d/.test(version ?? '') ? [pro, postings] : [postings, pro];
  const decided = new Set(preferred.map(({ id }) => id));
  return { ...question, postings: [...preferred, ...others.filter(({ id }) => !decided.has(id))] };
}

function withRpmRules(index: PackageIndex, question: Question, givesEpochs: boolean): Question {
  const { scope, name, scheme, version: written } = question;
  if (written === null) return question;
  const postings = question.postings.filter((posting) => isOfSameKind(posting, written));
  const version = givesEpochs ? written : withLikelyEpoch(written, postings);
  // Extended support backports a fix to a minor release, under a lower number than the main line's fix.
  const minor = minorReleaseOf(version);
  const backported = (minor ? index.postings(`${scope.split(':')[0]}:${minor}:extended`, name) : []).filter(
    (posting) =>
      boundsOf(posting).some((fix) => minorReleaseOf(fix) === minor) && !evaluate(posting.entry, version, scheme),
  );
  return {
    ...question,
    version,
    postings,
    narrow: (flaw) =>
      backported.some((posting) => isAbout(posting, flaw)) ? [] : withinStream(flaw, name, version, postings),
  };
}
