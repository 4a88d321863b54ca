import { ThreatsealError } from '../../shared/errors.ts';
import { noteLoaded } from '../catalogue/events/baseline.ts';
import { noteCovered } from '../catalogue/read/coverage.ts';
import type { Catalogue } from '../catalogue/store/collections.ts';
import { recordRun } from '../catalogue/store/sync-state.ts';
import { openInputs } from './files/inputs.ts';
import { createLoader, type LoadEvents } from './loader.ts';
import type { Parsed, Source } from './source.ts';
import type { Counts } from './tally.ts';
import type { WriteBatch } from './writer.ts';

const FILES_PER_STRAY = 100;

export interface ImportEvents extends LoadEvents {
  /** A file that could not be read to its end. The other files still load. */
  onBadFile(message: string): void;
}

export interface ImportResult extends Counts {
  files: number;
  failedFiles: number;
}

export async function importFiles(
  store: Catalogue,
  source: Source,
  paths: string[],
  events: ImportEvents,
  writeBatch?: WriteBatch,
): Promise<ImportResult> {
  const loader = createLoader(store, source, events, writeBatch);
  let files = 0;
  let failedFiles = 0;
  let hasGap = false;
  const onBroken = (): void => {
    hasGap = true;
  };
  const ecosystems = new Set<string>();
  for await (const input of openInputs(paths, source.accepts, { onBroken })) {
    try {
      if ('failed' in input) throw input.failed;
      const entries = source.parse(input);
      await loader.load(input, source.ecosystemOf ? notingEcosystems(entries, source, ecosystems) : entries);
      files++;
    } catch (error) {
      if (!(error instanceof ThreatsealError && error.code === 'bad_input')) throw error;
      failedFiles++;
      events.onBadFile(error.message);
    }
  }
  await loader.flush();
  // A stray bad file does not prolong a first load, but a broken archive may have held much of the source.
  if (!hasGap && files > failedFiles * FILES_PER_STRAY) await noteLoaded(store, source.name, source.version);
  if (source.ecosystemOf && failedFiles === 0) await noteCovered(store, [...ecosystems]);
  // The messages name the operator's paths, so the public status gets only a count.
  await recordRun(
    store,
    source.name,
    failedFiles > 0 ? `The last import could not read ${failedFiles} of its files.` : null,
  );
  return { ...loader.counts, files, failedFiles };
}

async function* notingEcosystems(
  entries: AsyncIterable<Parsed>,
  source: Source,
  ecosystems: Set<string>,
): AsyncIterable<Parsed> {
  for await (const parsed of entries) {
    const ecosystem = 'fact' in parsed && source.ecosystemOf?.(parsed.fact.data);
    if (ecosystem) ecosystems.add(ecosystem);
    yield parsed;
  }
}
