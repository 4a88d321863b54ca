import { withoutRelease } from '../../../shared/contract/feeds/package-advisories/ecosystems.ts';
import type { PackageAdvisory } from '../../../shared/contract/feeds/package-advisories/schema.ts';
import { COVERED_ECOSYSTEM, term, termsOf } from '../../catalogue/index-keys.ts';

/** Every advisory that is not withdrawn has this term. */
export const LISTED = 'listed';

/** A withdrawn advisory is found only by its id. A sample covers no ecosystem. */
export function indexTerms({ id, withdrawn_at, cves, affected }: PackageAdvisory, isSample: boolean): string[] {
  const terms = new Set([idTerm(id)]);
  if (withdrawn_at) return [...terms];
  for (const { ecosystem, name } of affected) {
    terms.add(nameTerm(ecosystem, name));
    for (const one of [ecosystem, withoutRelease(ecosystem)]) terms.add(ecosystemTerm(one)).add(packageTerm(one, name));
  }
  const covered = isSample ? null : ownEcosystem(affected);
  return [...terms, LISTED, ...termsOf('cve', cves), ...termsOf(COVERED_ECOSYSTEM, [covered])];
}

/**
 * OSV's export of one ecosystem also holds other ecosystems' entries, in the advisories that they share. So only an
 * advisory of one ecosystem shows that its export was loaded. Wolfi's advisories always name Chainguard too.
 */
export function ownEcosystem(affected: PackageAdvisory['affected']): string | null {
  const named = new Set(affected.map(({ ecosystem }) => withoutRelease(ecosystem)));
  if (named.has('Wolfi')) named.delete('Chainguard');
  const [only = null, other] = named;
  return other ? null : only;
}

export function idTerm(id: string): string {
  return term('id', id.toLowerCase());
}

export function ecosystemTerm(ecosystem: string): string {
  return term('ecosystem', ecosystem.toLowerCase());
}

export function packageTerm(ecosystem: string, name: string): string {
  return term('package', `${ecosystem.toLowerCase()} ${nameTerm(ecosystem, name)}`);
}

/** The terms that a name has in any ecosystem. */
export function nameTerms(name: string): string[] {
  return [nameTerm('', name), nameTerm('PyPI', name)];
}

/** PyPI alone treats runs of `-`, `_` and `.` as equal. */
function nameTerm(ecosystem: string, name: string): string {
  const folded = name.toLowerCase();
  return ecosystem.toLowerCase() === 'pypi' ? term('pypi', folded.replace(/[-_.]+/g, '-')) : term('name', folded);
}
