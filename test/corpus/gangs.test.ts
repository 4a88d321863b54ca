import { expect, onTestFinished, test } from 'vitest';
import { corpusPath, describeOnCorpus } from '../support/corpus.ts';
import { openCatalogue } from '../support/service.ts';

describeOnCorpus('gangs from the real galaxy and matrix', () => {
  test('both import cleanly, and no family, affiliate, link or markup is served', async () => {
    const catalogue = await openCatalogue();
    onTestFinished(catalogue.stop);
    const galaxy = await catalogue.importPaths('misp', corpusPath('threat/misp-galaxy/ransomware.json'));
    const matrix = await catalogue.importPaths('vuln-matrix', corpusPath('threat/ransomware-vulnerability-matrix'));
    expect([...galaxy.problems, ...matrix.problems]).toEqual([]);
    expect(matrix.files).toBe(20);

    const records = await catalogue.records();
    expect(records['gangs/clop'].cves).toContainEqual({ id: 'CVE-2023-34362', sources: ['vuln-matrix'] });
    expect(records['gangs/darkside'].aliases).not.toContain('BlackMatter');
    expect(records['gangs/anubis'].description).toBeNull();
    expect(Object.keys(records).join(' ')).not.toMatch(/locky|spider|kitten|fin7|storm\d/);
    expect(JSON.stringify(records)).not.toMatch(/:\/\/|\w\.onion|magnet:|<br|link removed/);
  });
});
