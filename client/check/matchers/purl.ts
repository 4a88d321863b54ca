import { letters } from '../../../shared/names/fold.ts';
import { findCurated } from '../../../shared/names/products/curated.ts';
import { resolveVendor } from '../../../shared/names/products/resolve.ts';
import { exactQueryTerms } from '../../../shared/names/products/terms.ts';
import { purlTerm } from '../../mirror/indexes/products/identifiers.ts';
import type { Catalogue, Product } from '../catalogue.ts';
import type { Package } from '../read-row.ts';
import { type Identity, identityOf, type MatchContext, mappedIdentity } from './identity.ts';
import { completed } from './name.ts';
import { isEponymous, withAliases } from './variants.ts';

/** The `target_sw` that CPEs give to an ecosystem's packages. */
const TARGETS: Record<string, RegExp> = {
  npm: /^node/,
  pypi: /^(?:python|django)$/,
  gem: /^(?:ruby|rails)/,
  cargo: /^rust$/,
  golang: /^go$/,
  nuget: /net$/,
};
const OPERATING_SYSTEM = /^(?:linux|windows|mac|unix|android|iphone)/;
/** Their projects are packaged under their own names. */
const UPSTREAMS = new Set(['gnu', 'gnome', 'kde', 'apache', 'freedesktop', 'xorg', 'x', 'isc', 'xiph', 'nlnetlabs']);
const CODE_HOST = /^(?:github\.com|gitlab\.com|bitbucket\.org)\/|^(?:io|com)\.github\./;
/** Artifacts that carry a project's name but not its version numbers. */
const NUMBERED_APART = /driver|connector|jdbc|native|plugin|client|api\b|sdk|incubator|spec/;

/** Finds a package's upstream product. A bare name alone never makes a match sure. */
export function matchPackage(context: MatchContext, pkg: Package, version: string | null): Identity | null {
  const { catalogue, mappings } = context;
  const mapping = pkg.ids.flatMap((id) => mappings.byPackage(id.toLowerCase()) ?? [])[0];
  const found = mapping
    ? mappedIdentity(catalogue, mapping)
    : pkg.isDistribution
      ? distributionPackage(catalogue, pkg)
      : ecosystemPackage(catalogue, pkg);
  const stated = pkg.isDistribution ? [] : catalogue.find([purlTerm(pkg), ...coordinateTerms(pkg)]);
  const sure = found?.sure ? found : stated.length > 0 ? identityOf([]) : null;
  const runsOn = TARGETS[pkg.type] ?? OPERATING_SYSTEM;
  if (!sure) return found && { ...found, runsOn };
  const whole = { ...sure, runsOn, own: [...new Set([...sure.own, ...stated])] };
  if (!pkg.isDistribution) return withAliases(catalogue, whole);
  return completed(context, { vendor: null, product: pkg.name, version }, { ...whole, platform: 'linux' });
}

/** Some CNAs write a package's coordinates as the product's name. */
function coordinateTerms({ type, namespace, name }: Package): string[] {
  if (!namespace) return [];
  if (type === 'maven') return exactQueryTerms({ product: `${namespace}:${name}` });
  const path = `${namespace}/${name}`;
  if (type !== 'golang' || CODE_HOST.test(path))
    return namespace.startsWith('@') ? exactQueryTerms({ product: path }) : [];
  return [...exactQueryTerms({ vendor: path }), ...exactQueryTerms({ product: path })];
}

function namesakes(catalogue: Catalogue, name: string): Product[] {
  return catalogue.find(exactQueryTerms({ product: name })).filter((one) => letters(one.words) === letters(name));
}

function distributionPackage(catalogue: Catalogue, { names }: Package): Identity | null {
  for (const name of names) {
    const wellKnown = findCurated('', letters(name));
    const curated = wellKnown && catalogue.find(exactQueryTerms(wellKnown));
    if (curated?.length) return identityOf(curated);
  }
  // `libpng16-16` and `libxml2-dev` are built from libpng and libxml2.
  const stems = names.map((name) => name.replace(/-(?:libs?|dev|devel|bin|common|utils|data|minimal|server)$/, ''));
  const libraries = stems.filter((name) => name.startsWith('lib')).map((name) => name.replace(/[-.\d]+(?:t64)?$/, ''));
  for (const name of new Set([...names, ...stems, ...libraries])) {
    const wellKnown = findCurated('', letters(name));
    const named = wellKnown ? catalogue.find(exactQueryTerms(wellKnown)) : namesakes(catalogue, name);
    const own = named.filter(
      (one) =>
        (wellKnown || UPSTREAMS.has(one.vendorKey) || one.vendorKey === one.productKey) &&
        [...catalogue.targets(one)].every((target) => OPERATING_SYSTEM.test(target)),
    );
    if (own.length > 0) return identityOf(own, { sure: own.every(({ vendorKey }) => UPSTREAMS.has(vendorKey)) });
  }
  return null;
}

function ecosystemPackage(catalogue: Catalogue, pkg: Package): Identity | null {
  const { type, namespace, name } = pkg;
  if (namespace) return ownedPackage(catalogue, pkg, namespace);
  const named = namesakes(catalogue, name);
  // Snyk's records list an npm package together with its WebJar.
  const hasWebJar =
    type === 'npm' && catalogue.find(exactQueryTerms({ product: `org.webjars.npm:${name}` })).length > 0;
  const own = named.filter(
    (one) => [...catalogue.targets(one)].some((target) => TARGETS[type]?.test(target)) || (hasWebJar && !one.vendor),
  );
  // Sources call npm's `next` Next.js.
  if (type === 'npm') own.push(...namesakes(catalogue, `${name}.js`).filter(({ product }) => /\.js$/i.test(product)));
  if (own.length > 0) return identityOf(own);
  const doubtful = named.filter(
    (one) => !one.isCurated && (!one.vendor || isEponymous(one)) && catalogue.targets(one).size === 0,
  );
  return doubtful.length > 0 ? identityOf([], { doubtful, sure: false }) : null;
}

/** A namespace names the owner: `apache` in `org.apache.tomcat`, `angular` in `@angular`. */
function ownedPackage(catalogue: Catalogue, { type, name }: Package, namespace: string): Identity | null {
  const path = `${namespace}/${name}`.replace(/\/v\d+$/, '');
  const hosted = path.replace(CODE_HOST, '').replace(/^@/, '');
  const labels = hosted.slice(0, hosted.lastIndexOf('/')).split(/[./]/);
  const owner = (type === 'maven' && hosted === path ? labels[1] : undefined) ?? labels[0] ?? '';
  const artifact = path.slice(path.lastIndexOf('/') + 1);
  if (!resolveVendor(owner)) return null;
  const owned = (product: string): Product[] => catalogue.find(exactQueryTerms({ vendor: owner, product }));
  const exact = owned(artifact);
  // `org.postgresql:postgresql` is a driver and `@elastic/elasticsearch` a client. Curated products list their packages.
  const own = exact.filter((one) => !one.isCurated || type === 'golang' || type === 'composer' || owner === 'apache');
  if (own.length > 0) return identityOf(own);
  const project = labels.at(-1) ?? '';
  const isModule = type === 'maven' && artifact.startsWith(`${project}-`) && !NUMBERED_APART.test(artifact);
  const parents = isModule ? owned(project).filter(({ productKey }) => productKey !== 'commons') : [];
  return parents.length > 0 ? identityOf(parents, { sure: false }) : null;
}
