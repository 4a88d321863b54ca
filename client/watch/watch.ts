import { refuse } from '../../shared/errors.ts';
import { counted } from '../../shared/text.ts';
import { copiesIn, readState } from '../mirror/state.ts';
import { updateMirror } from '../mirror/update.ts';
import { idleRuleNote } from '../report/wording.ts';
import { advance } from './advance.ts';
import { deliver, openChannels } from './outbox.ts';
import { openState, type State } from './state.ts';
import { readLists, type Survey, survey } from './survey.ts';
import type { WatchOptions, WatchResult } from './types.ts';
import { cursorsOf, MATCHER } from './upgrade.ts';

/**
 * One pass: updates the mirror, checks the lists again, and delivers what changed since the last pass, with whatever is
 * still undelivered from earlier ones. The service is asked only for the mirror's changes.
 */
export async function watch(options: WatchOptions): Promise<WatchResult> {
  const { mirror, service, paths = [], onNotice = () => {} } = options;
  if (paths.length === 0 && options.organisations === undefined)
    refuse('There is nothing to watch. Give an inventory, --organisations, or both.');
  const channels = openChannels(options);
  const lists = await readLists(options);
  const file = await openState(options.state);

  function record(last: State | null, now: Survey): State {
    const { next, absorbed } = advance(last, now, mirror, ['output', ...channels.map(({ kind }) => kind)]);
    file.save(next);
    if (absorbed > 0)
      onNotice(
        `This release judges ${counted(absorbed, 'finding or match', 'findings or matches')} differently, which raises no alert. \`threatseal check\` and \`threatseal screen\` list where things stand.`,
      );
    return next;
  }

  try {
    let last = file.found;
    // On the data of the last pass, whatever a new release finds differently is its own doing.
    if (service && last && last.matcher !== MATCHER && last.cursors === cursorsOf(mirror))
      last = await survey(lists, options).then(
        (now) => record(last, now),
        () => last,
      );
    const failures: Error[] = [];
    if (service) {
      await updateMirror(mirror, { onNotice, ...service }).catch((error) => {
        // An old mirror still tells of a changed inventory, an expired rule and its own age.
        if (copiesIn(readState(mirror)).length === 0) throw error;
        failures.push(error);
      });
    }
    const now = await survey(lists, options);
    const state = record(last, now);
    const sent = await deliver(state.outbox, channels, options.onReport, (outbox) => file.save({ ...state, outbox }));
    const warnings = [...lists.warnings, ...(now.check?.idle_rules ?? []).map(idleRuleNote), ...sent.warnings];
    return { ...sent, warnings, failures: [...failures, ...sent.failures] };
  } finally {
    await file.release();
  }
}
