import { shorten, sortedUnique } from '../../shared/text.ts';
import type { Caveat, CheckResult, Finding } from '../check/types.ts';
import { groupBy } from '../group-by.ts';
import { ANY_ID, type IgnoreRule } from '../ignore/rule.ts';
import { tidy } from '../inventory/tidy.ts';
import { linkTo, nameAndVersion, rating, someOf } from '../report/wording.ts';
import type { ScreenMatch, ScreenResult } from '../screen/types.ts';
import type { Cause, Change } from './compare-findings.ts';
import type { Alert, AlertProduct } from './types.ts';

export type Draft = Omit<Alert, 'id'>;

export interface Named {
  result: ScreenResult;
  match: ScreenMatch;
}

export interface Reopened {
  result: CheckResult;
  finding: Finding;
}

interface Sighting {
  row: Pick<CheckResult, 'vendor' | 'product' | 'version'> & { file?: string | null };
  hosts: string[];
  result?: CheckResult;
  finding?: Finding;
}

const FEW = 3;
const MAX_TITLE = 160;
const CAUSES: Record<Cause, string> = {
  updated: 'another version is installed',
  removed: 'the inventory does not list it any more',
  withdrawn: 'the record was rejected or withdrawn',
  corrected: 'the sources now leave this version out',
};

/** One alert for a flaw, however many products and hosts have the change. */
export function findingAlert(changes: [Change, ...Change[]]): Draft {
  const [{ type, id }] = changes;
  const open = changes.flatMap((one) => (one.type === 'resolved' ? [] : { ...one, result: one.row.result }));
  const about = { type, finding: id, url: linkTo({ id }) };
  if (!open[0]) {
    const products = productsOf(changes);
    const causes = sortedUnique(changes.flatMap((one) => (one.type === 'resolved' ? CAUSES[one.cause] : [])));
    const what = `${id} is resolved for ${namesOf(products)}: ${causes.join('; ')}.`;
    const isUnlisted = causes.includes(CAUSES.removed);
    return draft({ ...about, products, what, action: isUnlisted ? 'Nothing, if it was really removed.' : 'Nothing.' });
  }
  const sure = open.filter(({ finding }) => finding.status === 'affected');
  const { finding } = sure[0] ?? open[0];
  const [certain, doubtful] = [sure, open.filter((one) => !sure.includes(one))].map((some) =>
    namesOf(productsOf(some)),
  );
  const reach = [certain && `affects ${certain}`, doubtful && `may affect ${doubtful}`].filter(Boolean).join(', and ');
  const flaw = `${id} (${finding.malicious ? 'malware' : rating(finding)})`;
  const exploited = `exploited in the wild${finding.ransomware ? ', by ransomware too' : ''}`;
  const sentences = [
    type === 'fix_available' && `${flaw} has a fix for ${certain}.`,
    type === 'newly_exploited' && `${flaw} is ${exploited}. It ${reach}.`,
    type === 'newly_affected' && `${flaw} ${reach}.`,
    type !== 'newly_exploited' && finding.kev && `It is ${exploited}.`,
    finding.unimportant && 'The distribution rates it unimportant.',
    finding.title && `Title: ${shorten(finding.title, MAX_TITLE)}`,
  ];
  const { status, severity, kev } = finding;
  const what = sentences.filter(Boolean).join(' ');
  return draft({ ...about, status, severity, kev, products: productsOf(open), what, action: remedies(open) });
}

export function expiryAlert({ id, reason, expires, where }: IgnoreRule, reopened: Reopened[]): Draft {
  const sightings = reopened.map((one) => ({ ...one, row: one.result, hosts: one.result.hosts ?? [] }));
  const products = productsOf(sightings);
  const ids = sortedUnique(reopened.map(({ finding }) => finding.id));
  const effect = ids.length > 0 ? `Open again: ${someOf(ids, FEW)} on ${namesOf(products)}.` : 'It covers no finding.';
  const finding = id === ANY_ID ? null : (ids[0] ?? id);
  return draft({
    type: 'ignore_expired',
    finding,
    kev: reopened.some((one) => one.finding.kev),
    products,
    what: `The ignore rule for ${id} (${where}) expired after ${expires}. ${effect} Its reason: ${shorten(reason, MAX_TITLE)}`,
    action: ids.length > 0 ? `${remedies(sightings)} Or give the rule a new expiry.` : 'Remove the rule.',
    url: finding && linkTo({ id: finding }),
  });
}

export function mentionAlert(named: [Named, ...Named[]]): Draft {
  const { match } = named.find((one) => !one.match.needs_review) ?? named[0];
  const names = someOf(sortedUnique(named.map(({ result }) => result.name ?? result.domain ?? '')), FEW);
  const ask =
    match.feed === 'incidents'
      ? 'Ask them whether the claim is true and touches your data, and review their access to your systems.'
      : 'Read the notice, and ask them whether it touches your data.';
  return draft({
    type: 'organisation_named',
    record: { feed: match.feed, id: match.id },
    organisations: named.map(({ result: { name, domain }, match: { basis, needs_review } }) => ({
      name,
      domain,
      basis,
      needs_review,
    })),
    what: `${names}, matched by ${match.basis}: ${match.statement}`,
    action: match.needs_review ? `First make sure that it is the same organisation. ${match.why ?? ''} ${ask}` : ask,
    url: match.url,
  });
}

export function staleAlert(caveats: Caveat[]): Draft {
  return draft({
    type: 'data_stale',
    what: sortedUnique(caveats.map(({ message }) => message)).join(' '),
    action:
      'See that the mirror can reach the service, and run `threatseal status` there. Until then, silence is no all-clear.',
  });
}

function draft({ type, what, action, ...rest }: Pick<Draft, 'type' | 'what' | 'action'> & Partial<Draft>): Draft {
  const nothing = {
    finding: null,
    status: null,
    severity: null,
    kev: false,
    products: [],
    record: null,
    organisations: [],
    url: null,
  };
  return { type, what: tidy(what), action: tidy(action), ...nothing, ...rest };
}

function productsOf(sightings: Sighting[]): AlertProduct[] {
  return groupBy(sightings, ({ row }) => JSON.stringify([row.vendor, row.product, row.version])).map((group) => {
    const [{ row, result, finding }] = group;
    return {
      vendor: row.vendor,
      product: row.product,
      version: row.version,
      hosts: sortedUnique(group.flatMap(({ hosts }) => hosts).filter(Boolean)),
      files: sortedUnique(group.flatMap((one) => one.row.file ?? [])),
      fixed_version: finding?.fixed_version ?? null,
      upgrade_to: result?.upgrade_to ?? null,
    };
  });
}

function namesOf(products: AlertProduct[]): string {
  return someOf([...new Set(products.map(nameAndVersion))], FEW);
}

function remedies(open: Reopened[]): string {
  const steps = [...new Set(open.map(remedyFor))];
  return [...steps.slice(0, FEW), ...(steps.length > FEW ? ['`threatseal check` lists the rest.'] : [])].join(' ');
}

function remedyFor({ result, finding }: Reopened): string {
  const name = nameAndVersion(result);
  const { fixed_version: fixed } = finding;
  if (finding.status === 'unknown') return `Check ${name} against the publisher's advisory. ${finding.why ?? ''}`;
  if (finding.malicious) return `Remove ${name}, and replace the secrets that it could read.`;
  if (fixed) {
    const { upgrade_to: best } = result;
    const further =
      best && best !== fixed ? ` For the findings that are patched in its release line, move to ${best}.` : '';
    return `Update ${name} to ${fixed}.${further}`;
  }
  const last =
    finding.range?.readable &&
    finding.range.to_inclusive &&
    finding.range.to !== finding.range.from &&
    finding.range.to;
  return last
    ? `${name} is affected through ${last}. Update to a later release; the record does not name the fix.`
    : `No fixed version of ${name} is stated: see the publisher's advisory for a workaround.`;
}
