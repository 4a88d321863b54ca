import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { patchForOlderGlibc } from '../../../gateway/http/glibc-patch.ts';

const folder = dirname(createRequire(import.meta.url).resolve('uWebSockets.js'));
const ELF_HASH_OF_GLIBC_2_38 = Buffer.from('b8919606', 'hex');

test.for(['x64', 'arm64'])('the patch frees the %s addon of glibc 2.38 and changes little else', (architecture) => {
  const original = readFileSync(join(folder, `uws_linux_${architecture}_137.node`));
  const patched = patchForOlderGlibc(original);
  expect(original.includes(ELF_HASH_OF_GLIBC_2_38)).toBe(true);
  expect(patched.includes(ELF_HASH_OF_GLIBC_2_38)).toBe(false);
  expect(patched.length).toBe(original.length);
  // At most three symbols (a name and a version each) and one version entry.
  expect(patched.filter((byte, index) => byte !== original[index]).length).toBeLessThanOrEqual(3 * 6 + 8);
});
