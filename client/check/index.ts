import { refuse } from '../../shared/errors.ts';
import { addRow } from '../inventory/add-row.ts';
import { emptyReading } from '../inventory/reading.ts';
import { checkInventory } from './check.ts';
import type { CheckReport, InventoryRow } from './types.ts';

export { type Inventories, loadInventories } from '../inventory/load-inventories.ts';
export { readNames } from './matchers/names-file.ts';
export type { CatalogueName, Caveat, CheckReport, CheckResult, Finding, InventoryRow } from './types.ts';

/** Give a product, a CPE or a package URL. */
export type Software = Partial<Record<'vendor' | 'product' | 'version' | 'cpe' | 'purl' | 'host', string | undefined>>;

/** `distro`, such as `debian-12`, is the release of Linux packages that name none. `names` come from `readNames`. */
export type CheckOptions = NonNullable<Parameters<typeof checkInventory>[3]>;

/** Matches software, or the rows of `loadInventories`, against a mirror. It uses no network. */
export async function check(
  mirrorDir: string,
  software: (Software | InventoryRow)[],
  options: CheckOptions = {},
): Promise<CheckReport> {
  const reading = emptyReading();
  for (const [at, item] of software.entries()) {
    if ('where' in item) reading.rows.push(item);
    else addRow(item, `item ${at + 1}`, reading);
  }
  if (reading.problems.length > 0) refuse(reading.problems.join('\n'));
  const report = await checkInventory(mirrorDir, reading.rows, undefined, options);
  const unread = reading.warnings.map((message) => ({ code: 'identifier_unread', message }));
  return { ...report, caveats: [...(report.caveats ?? []), ...unread] };
}
