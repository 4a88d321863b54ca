import { resolve } from 'node:path';

/** A folder with `corpus/` (real upstream files) and `cases/` (known answers on them). */
const reference = process.env.THREATSEAL_TEST_REFERENCE ?? '';

export const hasCorpus = reference !== '';
export const corpusPath = (...parts: string[]) => resolve(reference, 'corpus', ...parts);
export const casesPath = (name: string) => resolve(reference, 'cases', name);
