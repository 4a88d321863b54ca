import type { Bound, QueryNode } from '../../../../shared/query/node.ts';
import type { CveIndex } from './cve-index.ts';
import { addAll, type DocSet } from './doc-set.ts';
import { createBudget, type Spend } from './work-budget.ts';

type Node<Type> = Extract<QueryNode, { type: Type }>;

/** Comparing a record's id with a prefix, in steps of the work budget. */
const STEPS_PER_ID = 10;

/**
 * The documents that match. Rejected records are left out, unless the query asks for them by id or by state. Throws
 * `query_too_expensive` when the search has spent its budget.
 */
export function findMatches(index: CveIndex, query: QueryNode, spend: Spend = createBudget()): DocSet {
  const eligible = index.copyOf(index.listed);
  admitRejected(index, query, eligible, false);
  return narrow(index, query, eligible, spend);
}

function admitRejected(index: CveIndex, node: QueryNode, eligible: DocSet, isNegated: boolean): void {
  if (node.type === 'state') addAll(eligible, index.live);
  else if (node.type === 'ids' && !isNegated) eligible.union(index.withIds(node.ids));
  else if (node.type === 'not') admitRejected(index, node.part, eligible, !isNegated);
  else if ('parts' in node) for (const part of node.parts) admitRejected(index, part, eligible, isNegated);
}

/** Filters `docs` in place to those that match, and returns it. */
function narrow(index: CveIndex, node: QueryNode, docs: DocSet, spend: Spend): DocSet {
  if (docs.isEmpty()) return docs;
  switch (node.type) {
    case 'and':
      return node.parts.toSorted(cheapestFirst).reduce((left, part) => narrow(index, part, left, spend), docs);
    case 'or':
      return narrowToAny(index, node.parts, docs, spend);
    case 'not':
      return docs.difference(narrow(index, node.part, docs.clone(), spend));
    case 'ids':
      return docs.intersection(index.withIds(node.ids));
    case 'idPrefix':
      spend(docs.size() * STEPS_PER_ID);
      return index.keepWithIdPrefix(docs, node.prefix);
    case 'name':
      return docs.intersection(index.names.matching(node, index.docCount));
    case 'flag':
      return docs.intersection(index.withFlag(node.flag));
    case 'state':
      return node.rejected ? docs.difference(index.listed) : docs.intersection(index.listed);
    case 'range':
      spend(index.docCount);
      return narrowToRange(index, node, docs);
    case 'text':
      return index.words.narrow(docs, node.words, node.isPrefix, spend);
  }
}

/** The parts that scan every candidate run last, when the fewest remain. */
function cheapestFirst(a: QueryNode, b: QueryNode): number {
  return cost(a) - cost(b);
}

function cost(node: QueryNode): number {
  if (node.type === 'not') return cost(node.part);
  if ('parts' in node) return Math.max(0, ...node.parts.map(cost));
  if (node.type === 'text') return node.words.length > 1 ? 2 : 0;
  return node.type === 'range' || node.type === 'idPrefix' ? 1 : 0;
}

function narrowToAny(index: CveIndex, parts: QueryNode[], docs: DocSet, spend: Spend): DocSet {
  const unmatched = docs.clone();
  for (const part of parts.toSorted(cheapestFirst)) unmatched.difference(narrow(index, part, unmatched.clone(), spend));
  return docs.difference(unmatched);
}

function narrowToRange(index: CveIndex, { column, from, to }: Node<'range'>, docs: DocSet): DocSet {
  const [low, high] = [from ? toInclusive(from, 1) : -Number.MAX_VALUE, to ? toInclusive(to, -1) : Number.MAX_VALUE];
  return index.columns[column].keepBetween(docs, low, high);
}

/** A bound as an inclusive one: an exclusive bound moves inwards by the smallest step. */
function toInclusive({ value, inclusive }: Bound, inwards: 1 | -1): number {
  return inclusive ? value : value + inwards * Math.max(Math.abs(value) * Number.EPSILON, Number.MIN_VALUE);
}
