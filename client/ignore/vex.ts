import { unescape as unescapePart } from 'node:querystring';
import { refuse } from '../../shared/errors.ts';
import { type JsonObject, listOf, objectOf, textOf } from '../inventory/parse-json.ts';
import { quote } from '../inventory/reading.ts';
import { tidy } from '../inventory/tidy.ts';
import type { IgnoreRule, Target } from './rule.ts';

const OPENVEX_CLEARS = ['not_affected', 'fixed'];
const OPENVEX_STATUSES = [...OPENVEX_CLEARS, 'affected', 'under_investigation'];
const CYCLONEDX_CLEARS = ['not_affected', 'false_positive', 'resolved', 'resolved_with_pedigree'];

/** A rule for each product that is not affected or is fixed, unless a later statement takes that back. */
export function readOpenVex(document: JsonObject, warnings: string[]): IgnoreRule[] {
  const timeOf = (statement: JsonObject): number => Date.parse(textOf(statement.timestamp ?? document.timestamp)) || 0;
  const statements = [...listOf(document.statements).map(objectOf).entries()].sort(
    ([, a], [, b]) => timeOf(a) - timeOf(b),
  );
  let rules: IgnoreRule[] = [];
  for (const [at, statement] of statements) {
    const where = `statement ${at + 1}`;
    const status = textOf(statement.status);
    // Before version 0.2, vulnerabilities and products were strings, and subcomponents were the statement's.
    const { name = statement.vulnerability, aliases } = objectOf(statement.vulnerability);
    if (!OPENVEX_STATUSES.includes(status))
      refuse(`${where}: the status ${quote(status)} is not one of ${OPENVEX_STATUSES.join(', ')}.`);
    const reasons = [statement.justification, statement.impact_statement, statement.status_notes];
    if (status === 'not_affected' && !reasons.some(textOf))
      refuse(`${where} has no reason. Give a justification or an impact_statement.`);
    const base = ruleOf([name, ...listOf(aliases)], [status, ...reasons], where);
    const stated = listOf(statement.products).flatMap((product): IgnoreRule[] => {
      const parts = listOf(objectOf(product).subcomponents ?? statement.subcomponents);
      const within = openVexTarget(product);
      return parts.length > 0
        ? parts.map((part) => ({ ...base, target: openVexTarget(part), within }))
        : [{ ...base, target: within }];
    });
    if (stated.length === 0) warnings.push(`${where} names no product, and is not applied.`);
    const clears = OPENVEX_CLEARS.includes(status);
    rules = rules.filter((earlier) => !stated.some((later) => replaces(later, earlier, clears)));
    if (clears) rules.push(...stated);
  }
  return rules;
}

/** A statement that a product is affected takes back whatever overlaps it; one that clears replaces only its equal. */
function replaces(later: IgnoreRule, earlier: IgnoreRule, clears: boolean): boolean {
  if (![later.id, ...(later.aliases ?? [])].some((id) => id === earlier.id || earlier.aliases?.includes(id)))
    return false;
  const [a, b] = [later, earlier].map(({ within, target }) => [within, target].flatMap((one) => one?.product ?? []));
  if (clears) return a?.join() === b?.join();
  const overlap = (one: string, other = one): boolean =>
    one === other || one.startsWith(`${other}@`) || other.startsWith(`${one}@`);
  return a?.every((one, at) => overlap(one, b?.[at])) ?? false;
}

function openVexTarget(component: unknown): Target {
  const { identifiers, '@id': id = component } = objectOf(component);
  const { purl, cpe23, cpe22 } = objectOf(identifiers);
  const names = [purl, id, cpe23, cpe22].map(textOf).filter(Boolean);
  return { product: names.find((name) => /^(?:pkg|cpe):/.test(name)) ?? names[0] ?? '', version: null };
}

/** A rule for each component of a vulnerability that the analysis clears. */
export function readCycloneDxVex(bom: JsonObject, warnings: string[]): IgnoreRule[] {
  const components = withParts([objectOf(bom.metadata).component, ...listOf(bom.components)]);
  const byRef = new Map(components.map((one) => [textOf(one['bom-ref']), one]));
  if (!('vulnerabilities' in bom)) refuse('this CycloneDX document has no "vulnerabilities", so it is not a VEX.');
  return listOf(bom.vulnerabilities).flatMap((entry, at) => {
    const { id, references, analysis, affects } = objectOf(entry);
    const { state, justification, detail } = objectOf(analysis);
    if (!CYCLONEDX_CLEARS.includes(textOf(state))) return [];
    const where = `vulnerabilities[${at}]`;
    const base = ruleOf(
      [id, ...listOf(references).map((one) => objectOf(one).id)],
      [state, justification, detail],
      where,
    );
    if (listOf(affects).length === 0) warnings.push(`${where} names no component, and is not applied.`);
    return listOf(affects).flatMap((affected) => {
      const { ref, versions } = objectOf(affected);
      const target = cycloneDxTarget(textOf(ref), byRef);
      if (!target)
        warnings.push(
          `${where}: ${quote(textOf(ref))} is neither a component of this file nor a purl, and is not applied.`,
        );
      const listed = listOf(versions).map(objectOf);
      if (listed.some(({ range }) => range))
        warnings.push(`${where}: a range of versions is not applied. List the versions.`);
      if (!target) return [];
      if (listed.length === 0) return [{ ...base, target }];
      return listed
        .filter(({ version, status = 'unaffected' }) => version && status === 'unaffected')
        .map(({ version }) => ({ ...base, target: { ...target, version: textOf(version) } }));
    });
  });
}

function withParts(components: unknown[]): JsonObject[] {
  return components.map(objectOf).flatMap((one) => [one, ...withParts(listOf(one.components))]);
}

function cycloneDxTarget(ref: string, byRef: Map<string, JsonObject>): Target | null {
  // A BOM-Link ends in the reference that the other document uses, which is often a purl.
  const local = ref.startsWith('urn:cdx:') ? unescapePart(ref.replace(/^[^#]*#/, '')) : ref;
  const component = byRef.get(local);
  const product = textOf(component ? (component.purl ?? component.name) : /^pkg:/.test(local) && local);
  return product ? { product, version: textOf(component?.version) || null } : null;
}

function ruleOf(ids: unknown[], reasons: unknown[], where: string): Omit<IgnoreRule, 'target'> {
  const [id, ...aliases] = ids.map((one) => tidy(textOf(one)).toUpperCase()).filter((one) => /\w/.test(one));
  if (!id) refuse(`${where} names no vulnerability.`);
  const reason = tidy(reasons.map(textOf).filter(Boolean).join(': '));
  return { kind: 'vex', id, aliases, hosts: [], reason, expires: null, where };
}
