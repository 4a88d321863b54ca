import type { Canonical } from '../../shared/envelope/canonical.ts';
import type { KnownFact } from './fact.ts';

export const SAMPLE_SOURCE = 'sample';

/** A record in each of the forms that are stored. */
export interface RecordForms {
  full: object;
  item: object;
  search: object;
}

export interface RecordTexts {
  full: Canonical;
  item: Canonical;
  search: string;
}

/** How one feed's records come from their facts. */
export interface FeedModel {
  /** Null when the facts do not amount to a record. */
  build(id: string, facts: KnownFact[]): RecordForms | null;
  /** Shortcuts, by source, for facts that never make a record and touch little of it. Each must agree with `build`. */
  amendments?: Record<string, (stored: RecordTexts, factData: string) => RecordTexts>;
}
