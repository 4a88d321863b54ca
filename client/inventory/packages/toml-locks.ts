import { parse } from 'smol-toml';
import { messageOf, refuse } from '../../../shared/errors.ts';
import { isObject } from '../../../shared/is-object.ts';
import { type JsonObject, listOf, textOf } from '../parse-json.ts';
import type { Reading } from '../reading.ts';
import { addPackages, numberedLines, type Package } from './add-package.ts';

/** A crate without a source is kept: it may be a vendored copy, and advisories name applications by their crate. */
export function readCargoLock(text: string, reading: Reading): void {
  const originOf = ({ source }: JsonObject): Package['origin'] =>
    textOf(source).startsWith('git+') ? 'git' : undefined;
  addPackages('cargo', packagesIn(text, originOf), reading);
}

/** Poetry gives a source's kind as its `type`, and uv as its key. */
export function readPythonLock(text: string, reading: Reading): void {
  const originOf = ({ source }: JsonObject): Package['origin'] => {
    const kind = isObject(source) ? textOf(source.type ?? Object.keys(source)[0]) : '';
    if (['directory', 'editable', 'virtual'].includes(kind)) return 'local';
    return ['git', 'url'].includes(kind) ? 'git' : undefined;
  };
  addPackages('pypi', packagesIn(text, originOf), reading);
}

function packagesIn(text: string, originOf: (entry: JsonObject) => Package['origin']): Package[] {
  const starts = numberedLines(text).filter(([content]) => content.trim() === '[[package]]');
  return listOf(parseToml(text).package)
    .filter(isObject)
    .map((entry, at) => ({
      name: textOf(entry.name),
      version: textOf(entry.version),
      line: (starts[at]?.[1] ?? 0) + 1,
      origin: originOf(entry),
    }));
}

function parseToml(text: string): JsonObject {
  try {
    return parse(text);
  } catch (error) {
    return refuse(
      `line ${Object(error).line}: ${messageOf(error).split('\n')[0]}. Write the file again with its tool.`,
    );
  }
}
