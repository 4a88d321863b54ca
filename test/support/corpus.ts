import { readFileSync } from 'node:fs';
import { describe } from 'vitest';
import { casesPath, corpusPath, hasCorpus } from './corpus-paths.ts';

export { corpusPath };

export function readCases(name: string) {
  const lines = readFileSync(casesPath(name), 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line));
}

export function describeOnCorpus(title: string, body: () => void) {
  if (hasCorpus) return describe(title, body);
  process.stderr.write(`Skipping "${title}": THREATSEAL_TEST_REFERENCE does not name a reference corpus.\n`);
  return describe(title, (test) => test.skip('needs THREATSEAL_TEST_REFERENCE', () => {}));
}
