import { randomUUID } from 'node:crypto';
import { realpath, rename, rm, stat, writeFile } from 'node:fs/promises';

/** Writes beside the file and renames, so that a failure leaves the earlier report whole. */
export async function replaceFile(path: string, content: Iterable<string | Uint8Array>): Promise<void> {
  const earlier = await stat(path).catch(() => null);
  // A device or a pipe cannot be replaced.
  if (earlier && !earlier.isFile()) return writeFile(path, content);
  const target = earlier ? await realpath(path) : path;
  const draft = `${target}.${randomUUID().slice(0, 8)}.tmp`;
  try {
    await writeFile(draft, content, { mode: earlier?.mode, flush: true });
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}
