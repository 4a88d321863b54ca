import type { TypedFastBitSet } from 'typedfastbitset';
import type { QueryNode } from '../../../shared/query/node.ts';
import { type CveIndex, NO_VALUE } from './cve-index.ts';
import type { Postings } from './postings.ts';

type Slots = TypedFastBitSet;
type Node<Type> = Extract<QueryNode, { type: Type }>;

/** The slots that match. Rejected records are left out, unless the query asks for them by id or by state. */
export function findMatches(index: CveIndex, query: QueryNode): Slots {
  const eligible = index.listed.clone();
  admitRejected(index, query, eligible, false);
  return narrow(index, query, eligible);
}

function admitRejected(index: CveIndex, node: QueryNode, eligible: Slots, isNegated: boolean): void {
  if (node.type === 'state') eligible.union(index.live);
  else if (node.type === 'ids' && !isNegated) eligible.union(withIds(index, node.ids));
  else if (node.type === 'not') admitRejected(index, node.part, eligible, !isNegated);
  else if ('parts' in node) for (const part of node.parts) admitRejected(index, part, eligible, isNegated);
}

/** Takes out of `slots` those that do not match, and returns it. */
function narrow(index: CveIndex, node: QueryNode, slots: Slots): Slots {
  switch (node.type) {
    case 'and':
      return node.parts.toSorted((a, b) => cost(a) - cost(b)).reduce((left, part) => narrow(index, part, left), slots);
    case 'or':
      return narrowToAny(index, node.parts, slots);
    case 'not':
      return slots.difference(narrow(index, node.part, slots.clone()));
    case 'ids':
      return slots.intersection(withIds(index, node.ids));
    case 'idPrefix':
      return keep(slots, (slot) => (index.ids[slot] as string).startsWith(node.prefix));
    case 'name':
      return slots.intersection(inAny(index, index.names.matching(node)));
    case 'flag':
      return slots.intersection(inAny(index, [index.flags.get(node.flag)]));
    case 'state':
      return node.rejected ? slots.difference(index.listed) : slots.intersection(index.listed);
    case 'range':
      return narrowToRange(index, node, slots);
    case 'text':
      return narrowToText(index, node, slots);
  }
}

/** Parts that look at each remaining record go last, when the fewest remain. */
function cost(node: QueryNode): number {
  if (node.type === 'not') return cost(node.part);
  if ('parts' in node) return Math.max(0, ...node.parts.map(cost));
  if (node.type === 'text') return node.words.length > 1 ? 2 : 0;
  return node.type === 'range' || node.type === 'idPrefix' ? 1 : 0;
}

function narrowToAny(index: CveIndex, parts: QueryNode[], slots: Slots): Slots {
  const unmatched = slots.clone();
  for (const part of parts) unmatched.difference(narrow(index, part, unmatched.clone()));
  return slots.difference(unmatched);
}

function narrowToRange(index: CveIndex, { column, from, to }: Node<'range'>, slots: Slots): Slots {
  const values = index.columns[column];
  const [low, high] = [from?.value ?? NO_VALUE, to?.value ?? Number.POSITIVE_INFINITY];
  const [withLow, withHigh] = [from?.inclusive ?? false, to?.inclusive ?? false];
  return keep(slots, (slot) => {
    const value = values[slot] as number;
    return (value > low || (withLow && value === low)) && (value < high || (withHigh && value === high));
  });
}

function narrowToText(index: CveIndex, { words, isPrefix }: Node<'text'>, slots: Slots): Slots {
  const numbers = words.map((word, place) => index.words.lookUp(word, isPrefix && place === words.length - 1));
  for (const choices of numbers) slots.intersection(index.words.addSlotsOf(choices, index.newSet()));
  if (words.length === 1) return slots;
  const [leading, last] = [numbers.slice(0, -1).flat(), new Set(numbers.at(-1))];
  return keep(slots, (slot) => index.words.hasPhrase(slot, leading, last));
}

function withIds(index: CveIndex, ids: string[]): Slots {
  const set = index.newSet();
  for (const slot of ids.flatMap((id) => index.slots.get(id) ?? [])) set.add(slot);
  return set;
}

function inAny(index: CveIndex, lists: Array<Postings | undefined>): Slots {
  const set = index.newSet();
  for (const postings of lists) postings?.addTo(set);
  return set;
}

function keep(slots: Slots, holds: (slot: number) => boolean): Slots {
  slots.forEach((slot) => {
    if (!holds(slot)) slots.remove(slot);
  });
  return slots;
}
