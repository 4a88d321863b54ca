import { PackageURL } from 'packageurl-js';
import { type Fields, textOf } from '../../files/fields.ts';

/** Each registry's purl type, its hosts, and the form of its package names, split into namespace and name. */
const REGISTRIES: { type: string; host: RegExp; name: RegExp }[] = [
  { type: 'maven', host: /(?:^|\.)maven\.(?:apache\.)?org$|^central\.sonatype\.com$/, name: /^([\w.-]+):([\w.-]+)$/ },
  { type: 'npm', host: /(?:^|\.)npmjs\.(?:com|org)$/, name: /^(?:(@[\w.-]+)\/)?([\w.-]+)$/ },
  { type: 'pypi', host: /^pypi\.(?:python\.)?org$/, name: /^()([\w.-]+)$/ },
  { type: 'composer', host: /(?:^|\.)packagist\.org$/, name: /^([\w.-]+)\/([\w.-]+)$/ },
  { type: 'gem', host: /^rubygems\.org$/, name: /^()([\w.-]+)$/ },
  { type: 'cargo', host: /^crates\.io$/, name: /^()([\w-]+)$/ },
  { type: 'nuget', host: /(?:^|\.)nuget\.org$/, name: /^()([\w.-]+)$/ },
];
const GO_ITSELF = new Map([
  ['Go standard library', 'pkg:golang/stdlib'],
  ['Go toolchain', 'pkg:golang/toolchain'],
]);
const GO_MODULE = /^[a-z\d-]+(?:\.[a-z\d-]+)+(?:\/[\w.~-]+)+$/;

/** The purl of an `affected[]` entry that names a language's registry and a package in that registry's form. */
export function registryPurl(entry: Fields): string | null {
  const host = /^(?:https?:\/\/)?([^/]+)/.exec(textOf(entry.collectionURL)?.toLowerCase() ?? '')?.[1];
  const packageName = textOf(entry.packageName);
  if (!host || !packageName) return null;
  if (host === 'pkg.go.dev') return goPurl(textOf(entry.vendor) ?? '', packageName);
  const registry = REGISTRIES.find((candidate) => candidate.host.test(host));
  const [, namespace, name] = registry?.name.exec(packageName) ?? [];
  return registry && name ? new PackageURL(registry.type, namespace || null, name).toString() : null;
}

/** Go's records give the module as the vendor, and one of its packages as the name. A purl names the module. */
function goPurl(vendor: string, packageName: string): string | null {
  const isModule = GO_MODULE.test(vendor) && `${packageName}/`.startsWith(`${vendor}/`);
  return isModule ? `pkg:golang/${vendor}` : (GO_ITSELF.get(vendor) ?? null);
}
