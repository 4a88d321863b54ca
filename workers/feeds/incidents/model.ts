import type { Breach } from '../../../shared/contract/feeds/breaches/schema.ts';
import type { Incident } from '../../../shared/contract/feeds/incidents/schema.ts';
import { whenNew } from '../../catalogue/events/published.ts';
import type { KnownFact } from '../../catalogue/fact.ts';
import type { FeedModel, RecordEvent } from '../../catalogue/feed-model.ts';
import { touchedValues } from '../../catalogue/index-keys.ts';
import { findEvidence } from './corroboration.ts';
import { incidentTerms, toForms } from './forms.ts';
import type { LeakPost } from './leak-post.ts';
import { mergePosts } from './merge.ts';
import { postFit } from './recognise.ts';
import { sampleIncidents } from './sample.ts';

export const incidentFeed: FeedModel = {
  version: 2,
  async prepare(subjects, lookup) {
    const incidents = new Map(subjects.map(({ id, facts }) => [id, mergePosts(id, facts as KnownFact<LeakPost>[])]));
    const terms = [...incidents.values()].flatMap((incident) => (incident ? incidentTerms(incident) : []));
    const notices = await lookup.findByTerms<Breach>('breaches', terms);
    return ({ id }) => {
      const incident = incidents.get(id);
      return incident
        ? toForms(incident, findEvidence(incidentTerms(incident), incident.discovered_at, notices))
        : null;
    };
  },
  dependants: async (changes) => touchedValues('gang', changes).map((id) => ({ feed: 'gangs', id })),
  entryFit: postFit,
  events: incidentEvents,
  sample: sampleIncidents,
};

function incidentEvents(before: Incident | null, after: Incident): RecordEvent[] {
  if (before?.claim_status !== 'claim' || after.claim_status !== 'corroborated') return whenNew(before);
  return [{ type: 'corroborated', from: before.claim_status, to: after.claim_status }];
}
