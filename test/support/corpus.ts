import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe } from 'vitest';

/** A folder with `corpus/` (real upstream files) and `cases/` (known answers on them). */
const reference = process.env.THREATSEAL_TEST_REFERENCE;

export const corpusPath = (...parts: string[]) => resolve(reference ?? '', 'corpus', ...parts);
export const casesPath = (name: string) => resolve(join(reference ?? '', 'cases', name));

export function readCases(name: string) {
  const lines = readFileSync(casesPath(name), 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line));
}

export function describeOnCorpus(title: string, body: () => void) {
  if (reference) return describe(title, body);
  process.stderr.write(`Skipping "${title}": THREATSEAL_TEST_REFERENCE does not name a reference corpus.\n`);
  return describe(title, (test) => test.skip('needs THREATSEAL_TEST_REFERENCE', () => {}));
}
