import type { Mapping } from '../../shared/names/installed/mappings.ts';
import { checkInventory } from '../check/check.ts';
import { readNames } from '../check/matchers/names-file.ts';
import type { Caveat, CheckReport, InventoryRow } from '../check/types.ts';
import { applyRules } from '../ignore/apply-rules.ts';
import { readRules } from '../ignore/read-rules.ts';
import type { IgnoreRule } from '../ignore/rule.ts';
import { loadInventories } from '../inventory/load-inventories.ts';
import { announceIndexing } from '../report/wording.ts';
import { loadOrganisations } from '../screen/read-organisations.ts';
import { screen } from '../screen/screen.ts';
import type { Organisation, ScreenReport } from '../screen/types.ts';
import type { WatchOptions } from './types.ts';

export interface Lists {
  rows: InventoryRow[] | null;
  organisations: Organisation[] | null;
  rules: IgnoreRule[];
  names: Mapping[];
  warnings: string[];
}

/** Where things stand now. A part is null if its list is not watched. */
export interface Survey {
  check: CheckReport | null;
  screen: ScreenReport | null;
  rules: IgnoreRule[];
  caveats: (Caveat & { of: 'check' | 'screen' })[];
  at: Date;
}

export async function readLists({
  paths = [],
  organisations,
  ignore = [],
  names,
  encoding,
}: WatchOptions): Promise<Lists> {
  const inventory = paths.length > 0 ? await loadInventories(paths, { encoding }) : null;
  const watched = organisations === undefined ? null : await loadOrganisations(organisations, { encoding });
  const accepted = await readRules(ignore);
  return {
    rows: inventory?.rows ?? null,
    organisations: watched?.organisations ?? null,
    rules: accepted.rules,
    names: names === undefined ? [] : await readNames(names),
    warnings: [inventory, watched, accepted].flatMap((list) => list?.warnings ?? []),
  };
}

export async function survey(
  { rows, organisations, rules, names }: Lists,
  { mirror, distro, onNotice }: WatchOptions,
): Promise<Survey> {
  const at = new Date();
  const onIndexing = announceIndexing(mirror, onNotice);
  const check = rows && applyRules(await checkInventory(mirror, rows, onIndexing, { distro, names }), rules, at);
  const screened = organisations && screen(mirror, organisations);
  const caveats = [
    ...(check?.caveats ?? []).map((caveat) => ({ ...caveat, of: 'check' as const })),
    ...(screened?.caveats ?? []).map((caveat) => ({ ...caveat, of: 'screen' as const })),
  ];
  return { check, screen: screened, rules, caveats, at };
}
