import { unescape as unescapeUrl } from 'node:querystring';
import type { ListedProduct } from '../../../feeds/advisories/fact.ts';
import { type Fields, fieldsOf, objectsOf, textOf, textsOf } from '../../files/fields.ts';
import { readLine, readName } from '../cve/prose.ts';

interface Leaf {
  vendor: string | null;
  product: string;
  version: string | null;
}

/** The names of the branches above a product, by category; if a category repeats, the deepest wins. */
type Path = Record<string, string | null | undefined>;

const AFFECTED = ['known_affected', 'first_affected', 'last_affected'];
const PURL = /^pkg:[^/]+\/(?:[^?#]*\/)?([^/@?#]+)(?:@([^?#]+))?/;
/** Some publishers name their security team as the vendor. */
const SECURITY_TEAM = /\s(?:PSIRT|CSIRT|SIRT|ProductCERT|Product Security(?: Incident Response)?(?: Team)?)$/i;
const MAX_DEPTH = 30;

/** The products that any of the vulnerabilities is known to affect, in the order of first mention. */
export function readAffectedProducts(tree: Fields, vulnerabilities: Fields[]): ListedProduct[] {
  const leaves = indexTree(tree);
  const ids = vulnerabilities.flatMap(({ product_status }) =>
    AFFECTED.flatMap((status) => textsOf(fieldsOf(product_status)[status])),
  );
  const products = new Map<string, ListedProduct>();
  for (const { vendor, product, version } of [...new Set(ids)].flatMap((id) => leaves.get(id) ?? [])) {
    const key = `${vendor}\n${product}`;
    const listed = products.get(key) ?? { vendor, product, versions: [] };
    if (version && !listed.versions.includes(version)) listed.versions.push(version);
    products.set(key, listed);
  }
  return [...products.values()];
}

function indexTree(tree: Fields): Map<string | null, Leaf> {
  const leaves = new Map<string | null, Leaf>();

  function add(product: Fields, path: Path): void {
    const leaf = readLeaf(product, path);
    if (leaf) leaves.set(textOf(product.product_id), leaf);
  }

  function walk(branches: unknown, above: Path, depth: number): void {
    for (const branch of objectsOf(branches)) {
      const path = { ...above, [textOf(branch.category) ?? '']: readLine(branch.name) };
      if (branch.product) add(fieldsOf(branch.product), path);
      if (depth < MAX_DEPTH) walk(branch.branches, path, depth + 1);
    }
  }

  walk(tree.branches, {}, 0);
  for (const product of objectsOf(tree.full_product_names)) add(product, {});
  addRelationships(leaves, [...objectsOf(tree.relationships), ...objectsOf(tree.product_paths)]);
  return leaves;
}

function readLeaf(product: Fields, path: Path): Leaf | null {
  const vendor = readName(path.vendor?.replace(SECURITY_TEAM, ''));
  const release = readRelease(path);
  const version = path.product_version_range ?? (release || null);
  if (path.product_name) return { vendor, product: path.product_name, version };
  // Distributions list packages directly under the vendor, with no product_name branch.
  const { purl, purls } = fieldsOf(product.product_identification_helper);
  const [, name, packaged] = PURL.exec(textOf(purl) ?? textsOf(purls)[0] ?? '') ?? [];
  if (name) return { vendor, product: unescapeUrl(name), version: packaged ? unescapeUrl(packaged) : version };
  const fallback = path.product_family ?? withoutVersion(readLine(product.name), version);
  return fallback ? { vendor, product: fallback, version } : null;
}

/** A service pack or patch level adds to the version above it (`SP2`), unless it is a whole version of that train. */
function readRelease({ product_version, service_pack, patch_level }: Path): string {
  const levels = [product_version, service_pack, patch_level].flatMap((level) => level || []);
  const majorOf = (level = ''): string | undefined => /^v?(\d+)(?:\.|$)/i.exec(level)?.[1];
  const whole = levels.findLastIndex((level) => /^v?\d+\.\d/i.test(level) && majorOf(level) === majorOf(levels[0]));
  return levels.slice(Math.max(whole, 0)).join(' ');
}

function withoutVersion(name: string | null, version: string | null): string | null {
  return name && version && name.endsWith(` ${version}`) ? name.slice(0, -version.length - 1) : name;
}

/** Of "A installed on B" or "A as a component of B", it is A that is affected. A may itself be such a pair, or begin a path of CSAF 2.1. */
function addRelationships(leaves: Map<string | null, Leaf>, relationships: Fields[]): void {
  const references = new Map(
    relationships.map((pair) => [
      textOf(fieldsOf(pair.full_product_name).product_id),
      textOf(pair.product_reference ?? pair.beginning_product_reference),
    ]),
  );
  for (const id of references.keys()) {
    let target = id;
    for (let depth = 0; depth < MAX_DEPTH && !leaves.has(target); depth++) target = references.get(target) ?? null;
    const leaf = leaves.get(target);
    if (leaf) leaves.set(id, leaf);
  }
}
