import { createHash } from 'node:crypto';
import { SEVERITIES } from '../../shared/contract/feeds/cves/schema.ts';
import { compareText } from '../../shared/text.ts';
import { getOrInsert } from '../get-or-insert.ts';
import { groupBy } from '../group-by.ts';
import { applyRules } from '../ignore/apply-rules.ts';
import { hasExpired, type IgnoreRule } from '../ignore/rule.ts';
import { type Mirror, openMirror } from '../mirror/open.ts';
import type { ScreenResult } from '../screen/types.ts';
import {
  type Draft,
  expiryAlert,
  findingAlert,
  mentionAlert,
  type Named,
  type Reopened,
  staleAlert,
} from './alerts.ts';
import { type Change, compareFindings, type RecordState } from './compare-findings.ts';
import type { Message, State } from './state.ts';
import { summariseSurvey } from './summary.ts';
import type { Survey } from './survey.ts';
import { ALERT_TYPES } from './types.ts';
import { cursorsOf, MATCHER, newsTest } from './upgrade.ts';

const STALE = /_stale$|^(?:sample|source_missing)$/;
const NOTHING_YET: State = {
  messages: 0,
  matcher: MATCHER,
  cursors: '',
  data_at: '',
  products: [],
  organisations: [],
  mentions: [],
  expired: [],
  stale: [],
  outbox: [],
};

export interface Advance {
  /** It holds this pass's message, if there is one, so one write records both a change and its pending delivery. */
  next: State;
  /** How many findings and matches changed through an upgrade alone. */
  absorbed: number;
}

/** Compares a survey with the last state. `pending` are the channels that a new message must go to. */
export function advance(found: State | null, now: Survey, mirrorDir: string, pending: Message['pending']): Advance {
  const last = found ?? NOTHING_YET;
  const cursors = cursorsOf(mirrorDir);
  const isNews = newsTest(last, cursors);
  const mirror = openMirror(mirrorDir);
  try {
    const { changes, next: products } = now.check
      ? compareFindings(last.products, now.check.results, recordStateIn(mirror))
      : { changes: [], next: last.products };
    const real = changes.filter((one) => !one.isSameRow || isAboutMark(one) || isNews(() => changedAt(one, mirror)));
    const named = newMentions(last, now);
    const realNamed = named.filter(
      ({ result, match }) => !last.organisations.includes(organisationKey(result)) || isNews(() => match.date),
    );
    const expired = now.rules.filter((rule) => hasExpired(rule, now.at));
    const stale = now.caveats.filter(({ code }) => STALE.test(code));
    const next: State = {
      ...last,
      matcher: MATCHER,
      cursors,
      data_at: (now.check ?? now.screen)?.mirror.data_at ?? mirror.updated_at,
      products,
      organisations: now.screen?.results.map(organisationKey) ?? last.organisations,
      mentions: [...new Set([...last.mentions, ...named.map(mentionKey)])],
      expired: expired.map(ruleKey),
      stale: stale.map(caveatKey),
    };
    const drafts = found && [
      ...findingAlerts(
        real,
        expired.filter((rule) => !last.expired.includes(ruleKey(rule))),
        now,
      ),
      ...groupBy(realNamed, mentionKey).map(mentionAlert),
      ...groupBy(
        stale.filter((one) => !last.stale.includes(caveatKey(one))),
        () => '',
      ).map(staleAlert),
    ];
    const absorbed = changes.length - real.length + named.length - realNamed.length;
    if (drafts?.length === 0) return { next, absorbed };
    const message = { ...compose(drafts, now, last.messages), pending, mailed: [] };
    return { next: { ...next, messages: last.messages + 1, outbox: [...last.outbox, message] }, absorbed };
  } finally {
    mirror.close();
  }
}

/** The alerts with their ids, or the summary if there is no earlier pass to compare with. */
function compose(drafts: Draft[] | null, now: Survey, number: number): Pick<Message, 'id' | 'alerts' | 'summary'> {
  const idOf = (content: unknown): string =>
    createHash('sha256')
      .update(JSON.stringify([number, content]))
      .digest('hex')
      .slice(0, 20);
  if (!drafts) {
    const id = idOf(now.at);
    return { id, alerts: [], summary: { id, ...summariseSurvey(now) } };
  }
  const alerts = drafts.sort(byUrgency).map((draft) => ({ id: idOf(draft), ...draft }));
  return { id: idOf(alerts.map(({ id }) => id)), alerts, summary: null };
}

/** A finding that an expired rule lets back in is told with that rule, and not as new. */
function findingAlerts(changes: Change[], expired: IgnoreRule[], { check }: Survey): Draft[] {
  const byRule = groupBy(expired, ruleKey).map(([rule]) => {
    const results = check ? applyRules(check, [{ ...rule, expires: null }]).results : [];
    const reopened = results.flatMap((result): Reopened[] =>
      (result.ignored ?? [])
        .filter(({ ignored_by }) => ignored_by.where === rule.where)
        .map((finding) => ({ result, finding })),
    );
    return { rule, reopened };
  });
  const told = new Set(byRule.flatMap(({ reopened }) => reopened.map(({ finding }) => finding.id)));
  const others = changes.filter(
    (one) => one.type === 'resolved' || one.earlier?.status !== 'ignored' || !told.has(one.id),
  );
  return [
    ...groupBy(others, ({ type, id }) => `${type} ${id}`).map(findingAlert),
    ...byRule.map(({ rule, reopened }) => expiryAlert(rule, reopened)),
  ];
}

/** No upgrade makes a known finding exploited, or takes its ignore rule away. */
function isAboutMark(change: Change): boolean {
  if (change.type === 'resolved') return change.cause === 'withdrawn';
  return change.earlier !== undefined && (change.type === 'newly_exploited' || change.earlier.status === 'ignored');
}

function newMentions(last: State, { screen }: Survey): Named[] {
  const told = new Set(last.mentions);
  const all = screen?.results.flatMap((result) => result.matches.map((match) => ({ result, match }))) ?? [];
  return all.filter((one) => !told.has(mentionKey(one)));
}

function recordStateIn(mirror: Mirror): RecordState {
  const known = new Map<string, ReturnType<RecordState>>();
  return (id, { advisory }) =>
    getOrInsert(known, advisory ?? id, () => {
      const record = advisory ? mirror.get('package-advisories', advisory) : mirror.get('cves', id);
      if (!record) return 'missing';
      return ('state' in record ? record.state === 'rejected' : record.withdrawn_at) ? 'withdrawn' : 'live';
    });
}

function changedAt(change: Change, mirror: Mirror): string | null {
  const advisories =
    change.type === 'resolved' ? [change.row.marks[change.id]?.advisory] : (change.finding.advisories ?? []);
  const cve = mirror.get('cves', change.id);
  const dates = [
    cve?.modified_at,
    cve?.kev_added_at,
    ...advisories.map((id) => id && mirror.get('package-advisories', id)?.modified_at),
  ];
  return dates.filter(Boolean).sort().at(-1) ?? null;
}

const mentionKey = ({ match }: Named): string => `${match.feed}/${match.id}`;
const organisationKey = ({ name, domain }: ScreenResult): string => JSON.stringify([name, domain]);
/** Without its place in the file, which moves, or its reason, which may be reworded. */
const ruleKey = ({ id, target, hosts, expires }: IgnoreRule): string => JSON.stringify([id, target, hosts, expires]);
/** Without its dates and counts, which change while it holds. */
const caveatKey = ({ of, code, message }: Survey['caveats'][number]): string =>
  [of, code, / loaded ([\w-]+)/.exec(message)?.[1]].join();

function byUrgency(a: Draft, b: Draft): number {
  const rank = ({ type, kev }: Draft): number =>
    ALERT_TYPES.indexOf(kev && type === 'newly_affected' ? 'newly_exploited' : type);
  return (
    rank(a) - rank(b) ||
    Number(a.status === 'unknown') - Number(b.status === 'unknown') ||
    SEVERITIES.indexOf(a.severity ?? 'UNKNOWN') - SEVERITIES.indexOf(b.severity ?? 'UNKNOWN') ||
    compareText(b.finding ?? '', a.finding ?? '')
  );
}
