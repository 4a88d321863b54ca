import type { Range, Statement, VersionStatus } from '../contract/feeds/cves/schema.ts';
import { isBranch, type Span } from './span.ts';

/** A statement whose names were dropped to save space keeps the one fact that they tell. */
export type SourceStatement = Statement & { enricher?: boolean };

/** A range as it counts once a product's statements have been weighed against each other. */
export interface Claim extends Range {
  /** The range as its source wrote it; null if the claim stands for a default. */
  origin: Range | null;
  /** Why an `unknown` claim is so: it names no version, a fix may reach this far, or sources disagree. */
  doubt?: 'unbounded' | 'rest_of_line' | 'past_last' | 'disputed';
}

/** A statement as it counts. The first claim that contains a version decides it. */
export interface Reading {
  statement: Statement;
  enricher: boolean;
  default_status: VersionStatus | null;
  ranges: Claim[];
}

const CPE_NAME = /^[^A-Z\s]*$/;

/** NVD and CISA name a product by its CPE, where a publisher writes the product's own name. */
export function isEnricher({ enricher, source, vendor, product, cpes }: SourceStatement): boolean {
  return enricher ?? (source === 'kev' || (cpes.length > 0 && CPE_NAME.test(`${vendor ?? ''}${product ?? ''}`)));
}

export function isAffected(range: Range): boolean {
  return range.readable && range.status === 'affected';
}

export function isUnbounded({ readable, from, to }: Range): boolean {
  return readable && from === null && to === null;
}

/** One version or one branch, and not an interval. */
export function isOneVersion({ from, to }: Span): boolean {
  return from !== null && from === to;
}

/** One version, and not a branch or an interval. */
export function isExact(span: Span): boolean {
  return isOneVersion(span) && !isBranch(span.from ?? '');
}

/** The fix that an affected range names by ending before it. */
export function statedFix(range: Range): string | null {
  return isAffected(range) && range.to !== null && !range.to_inclusive ? range.to : null;
}
