import { ECOSYSTEMS_SETTING, withoutRelease } from '../../../shared/contract/feeds/package-advisories/ecosystems.ts';
import { getOrInsert } from '../../get-or-insert.ts';
import type { PackageIndex } from '../../mirror/indexes/packages/read.ts';
import type { Copy } from '../../mirror/state.ts';
import type { Caveat } from '../types.ts';

/** Keeps account of the sets of advisories, such as `npm` or `Debian:12`, that a check needs. */
export interface Scopes {
  /** Notes the need, and says whether the mirror meets it. */
  require(scope: string): boolean;
  describeLack(scopes: string[]): string;
  caveats(): Caveat[];
}

const STALE_MS = 7 * 86_400_000;

export function trackScopes(copy: Copy, index: PackageIndex): Scopes {
  const needed = new Map<string, boolean>();
  // The service's own list leaves out the sample's advisories. Chainguard's come in Wolfi's export.
  function isLoaded(scope: string): boolean {
    const own = withoutRelease(scope);
    return copy.ecosystems?.some((loaded) => loaded === own || (loaded === 'Wolfi' && own === 'Chainguard')) ?? true;
  }

  function describeLack(scopes: string[]): string {
    const ecosystems = [...new Set(scopes.map(withoutRelease))].join(', ');
    return (
      `The mirror has no package advisories for ${scopes.join(', ')}. The service needs ${ecosystems} in ` +
      `${ECOSYSTEMS_SETTING}, loaded to the end, and the mirror the feed package-advisories.`
    );
  }

  return {
    require: (scope) => getOrInsert(needed, scope, () => isLoaded(scope) && index.covers(scope)),
    describeLack,
    caveats() {
      const lacking = [...needed.keys()].filter((scope) => !needed.get(scope)).sort();
      return [
        ...(lacking.length > 0 ? [{ code: 'ecosystem_missing', message: describeLack(lacking) }] : []),
        ...(lacking.length < needed.size ? sourceCaveats(copy) : []),
      ];
    },
  };
}

function sourceCaveats({ sources, updated_at }: Copy): Caveat[] {
  const loadedAt = sources?.find(({ name }) => name === 'osv')?.last_success_at;
  if (loadedAt === null) {
    const message = 'The service has not yet loaded osv to the end without an error, so some of it may be missing.';
    return [{ code: 'source_incomplete', message }];
  }
  if (loadedAt === undefined || Date.parse(updated_at) - Date.parse(loadedAt) < STALE_MS) return [];
  const message = `The service last loaded osv on ${loadedAt.slice(0, 10)}, so what it has published since is missing.`;
  return [{ code: 'source_stale', message }];
}
