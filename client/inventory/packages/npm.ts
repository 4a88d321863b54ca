import { createRequire } from 'node:module';
import { refuse } from '../../../shared/errors.ts';
import { isObject } from '../../../shared/is-object.ts';
import { lineOf } from '../line-numbers.ts';
import { entriesOf, type JsonObject, textOf } from '../parse-json.ts';
import type { Reading } from '../reading.ts';
import { addPackages, numberedLines, type Package, rejectLine } from './add-package.ts';

const MODULES = 'node_modules/';

/** Lockfile version 1 nests `dependencies`; 2 and 3 list `packages` by path. */
export function readPackageLock(lock: JsonObject, reading: Reading): void {
  addPackages('npm', isObject(lock.packages) ? byPath(lock.packages) : nested(lock), reading);
}

function byPath(packages: JsonObject): Package[] {
  return entriesOf(packages)
    .filter(([path, { link }]) => path !== '' && !link)
    .map(([path, entry]) => ({
      name: textOf(entry.name) || (path.split(MODULES).at(-1) ?? path),
      version: textOf(entry.version),
      line: lineOf(entry),
      origin: path.includes(MODULES) ? originOf(textOf(entry.resolved)) : 'local',
    }));
}

function nested(parent: JsonObject): Package[] {
  return entriesOf(parent.dependencies).flatMap(([key, entry]) => {
    const written = textOf(entry.version);
    const [name, version] = written.startsWith('npm:') ? splitSpecifier(written.slice(4)) : [key, written];
    return [{ name, version, line: lineOf(entry), origin: originOf(written) }, ...nested(entry)];
  });
}

/** Yarn 1's own format and the YAML of later releases have the same outline. */
export function readYarnLock(text: string, reading: Reading): void {
  const packages: Package[] = [];
  for (const [content, line] of numberedLines(text)) {
    const entry = packages.at(-1);
    const [, key, value = ''] = /^(?: {2}|\t)"?(version|resolution)"?:? "?([^"]*)"?$/.exec(content) ?? [];
    if (entry && key === 'version') entry.version = value;
    else if (entry && key === 'resolution') Object.assign(entry, identify(value));
    else if (/^[\s#]/.test(content)) continue;
    else if (!content.endsWith(':')) rejectLine(content, line, 'an entry of a yarn.lock', reading);
    else packages.push({ ...identify(content.replace(/^"|"?:$/g, '').split(/"?, /)[0] ?? ''), version: '', line });
  }
  addPackages(
    'npm',
    packages.filter(({ name }) => name !== '__metadata'),
    reading,
  );
}

/** `alias@npm:name@^1` installs `name`. */
function identify(specifier: string): Pick<Package, 'name' | 'origin'> {
  const [name, range] = splitSpecifier(specifier);
  const [aliased, aliasRange] = range.startsWith('npm:') ? splitSpecifier(range.slice(4)) : [];
  return { name: aliased && aliasRange ? aliased : name, origin: originOf(range) };
}

export function readPnpmLock(text: string, reading: Reading): void {
  // Loaded here, as it takes longer to load than most files take to read.
  const yaml: typeof import('yaml') = createRequire(import.meta.url)('yaml');
  const lineCounter = new yaml.LineCounter();
  const documents = yaml.parseAllDocuments(text, { lineCounter, schema: 'failsafe', uniqueKeys: false });
  const packages = documents.flatMap((document) => {
    const [error] = document.errors;
    if (error) refuse(`this is not valid YAML: ${error.message.split('\n')[0]}`);
    const listed = document.get('packages');
    const isOld = Number.parseFloat(String(document.get('lockfileVersion'))) < 6;
    return (yaml.isMap(listed) ? listed.items : []).map(({ key, value }): Package => {
      const field = (...path: string[]): string => (yaml.isMap(value) ? textOf(value.getIn(path)) : '');
      const id = String(key).replace(/^\/|\(.*/g, '');
      const [name, version] = splitSpecifier(isOld ? id.replace(/\/(\d[^/_]*)(?:_[^/]*)?$/, '@$1') : id);
      const isLocal = field('resolution', 'directory') !== '';
      return {
        name: field('name') || name,
        version: field('version') || version,
        line: lineCounter.linePos(yaml.isNode(key) ? (key.range?.[0] ?? 0) : 0).line,
        origin: isLocal ? 'local' : field('version') ? 'git' : undefined,
      };
    });
  });
  addPackages('npm', packages, reading);
}

function splitSpecifier(specifier: string): [name: string, range: string] {
  const at = specifier.indexOf('@', 1);
  return at < 0 ? [specifier, ''] : [specifier.slice(0, at), specifier.slice(at + 1)];
}

function originOf(source: string): Package['origin'] {
  if (/^(?:workspace|link|portal):|^file:(?!.*\.(?:tgz|tar\.gz))/.test(source)) return 'local';
  return /^git|^file:|\.git(?:#|$)|\/codeload\.github\.com\//.test(source) ? 'git' : undefined;
}
