import { closeSync, fsyncSync, openSync } from 'node:fs';

/** Makes a folder's new names survive a power cut. Windows cannot open a folder, and does not need to. */
export function syncFolder(path: string): void {
  if (process.platform === 'win32') return;
  const folder = openSync(path, 'r');
  try {
    fsyncSync(folder);
  } finally {
    closeSync(folder);
  }
}
