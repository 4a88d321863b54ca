import type { KnownFact } from './fact.ts';

export const SAMPLE_SOURCE = 'sample';

/** A record in each of the forms that are stored. */
export interface RecordForms {
  full: object;
  item: object;
  search: object;
}

/** How one feed's records come from their facts. */
export interface FeedModel {
  /** Null when the facts do not amount to a record. */
  build(id: string, facts: KnownFact[]): RecordForms | null;
}
