import { ECOSYSTEMS_SETTING, withoutRelease } from '../../../shared/contract/feeds/package-advisories/ecosystems.ts';
import { getOrInsert } from '../../get-or-insert.ts';
import type { PackageIndex } from '../../mirror/indexes/packages/read.ts';
import { isStaleAt } from '../../mirror/staleness.ts';
import type { Copy } from '../../mirror/state.ts';
import type { Caveat } from '../types.ts';

/** Keeps account of the sets of advisories, such as `npm` or `Debian:12`, that a check needs. */
export interface Scopes {
  /** Notes the need, and says whether the mirror meets it. */
  require(scope: string): boolean;
  describeLack(scopes: string[]): string;
  caveats(): Caveat[];
}

export function trackScopes(copy: Copy, index: PackageIndex): Scopes {
  const needed = new Map<string, boolean>();
  // The service's own list leaves out the sample's advisories. Chainguard's come in Wolfi's export.
  function isLoaded(scope: string): boolean {
    const own = withoutRelease(scope);
    return copy.ecosystems?.some((loaded) => loaded === own || (loaded === 'Wolfi' && own === 'Chainguard')) ?? true;
  }

  // It may still hold a few, from the sample or from another ecosystem's advisories, and their findings are listed.
  function describeLack(scopes: string[]): string {
    const ecosystems = [...new Set(scopes.map(withoutRelease))].join(', ');
    return (
      `The mirror's package advisories for ${scopes.join(', ')} are missing or incomplete. The service needs ${ecosystems} in ` +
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
    const message =
      'The service has not yet loaded osv to the end without an error, or the mirror stops short of that, so some of it may be missing.';
    return [{ code: 'source_incomplete', message }];
  }
  if (loadedAt === undefined || !isStaleAt(loadedAt, updated_at)) return [];
  const message = `The service last loaded osv on ${loadedAt.slice(0, 10)}, so what it has published since is missing.`;
  return [{ code: 'source_stale', message }];
}
