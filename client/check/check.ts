import { openCopy } from '../mirror/open.ts';
import { type Catalogue, openCatalogue } from './catalogue.ts';
import { findingsFor } from './findings.ts';
import { createMatcher } from './match.ts';
import { readRow } from './read-row.ts';
import { remembered } from './remembered.ts';
import type { CheckReport, CheckResult, Finding, InventoryRow } from './types.ts';

const BACKPORTS = "A distribution's package may be mended without a change of the upstream version.";

/** Matches an inventory against a mirror. It uses no network and writes nothing. */
export async function checkInventory(mirrorDir: string, rows: InventoryRow[]): Promise<CheckReport> {
  const { copy, opened } = openCopy(mirrorDir);
  try {
    const results = rows.map(createRowChecker(await openCatalogue(opened.newestFirst)));
    const { updated_at, counts, notices } = copy;
    const age_seconds = Math.max(0, Math.round((Date.now() - Date.parse(updated_at)) / 1000));
    return { results, mirror: { updated_at, age_seconds, counts }, notices };
  } finally {
    opened.close();
  }
}

function createRowChecker(catalogue: Catalogue): (row: InventoryRow) => CheckResult {
  const match = createMatcher(catalogue);
  const judged = new Map<string, Finding[]>();
  return (row) => {
    const { vendor, product, version, searches, isDistributionPackage } = readRow(row);
    const { known, note, matched, near, claims } = match(searches);
    const findings = remembered(judged, JSON.stringify([searches, version]), () =>
      findingsFor(catalogue, claims, version),
    );
    const notes = [note, isDistributionPackage && findings.length > 0 && BACKPORTS].filter(Boolean);
    return {
      vendor,
      product,
      version,
      where: row.where,
      known,
      note: notes.join(' ') || null,
      matched,
      near,
      findings,
    };
  };
}
