import { z } from 'zod';
import { type List, listOf } from './envelope.ts';
import { anyOfNames, type Parameter } from './parameters.ts';

export const FACET_SIZE = 25;
export const FACET_MONTHS = 36;

const facetCount = z
  .object({
    value: z.string().describe('As the matching filter takes it; a month is `2026-03`, in UTC.'),
    count: z.int().describe('How many of the matches have it.'),
  })
  .meta({ title: 'FacetCount' });

export type FacetCount = z.infer<typeof facetCount>;
export type Facets<Name extends string = string> = Partial<Record<Name, FacetCount[]>>;

export interface FacetedList<Item, Name extends string> extends List<Item> {
  facets?: Facets<Name>;
  hints?: string[];
}

export function facetNames<Name extends string>(names: readonly Name[]): Parameter<Name[], string> {
  return anyOfNames(
    `Adds \`facets\`: exact counts over all matches, not only this page. Each has its ${FACET_SIZE} largest values; \`month\` has the latest ${FACET_MONTHS}.`,
    names,
  );
}

const hints = z
  .array(z.string())
  .optional()
  .describe('Only in an empty list that is likely a mistake: why it is empty.');

export function hintedListOf<Item>(item: z.ZodType<Item>): z.ZodType<List<Item> & { hints?: string[] }> {
  return listOf(item).extend({ hints });
}

export function facetedListOf<Item, Name extends string>(
  item: z.ZodType<Item>,
  names: readonly Name[],
): z.ZodType<FacetedList<Item, Name>> {
  const counts = names.map((name) => [name, z.array(facetCount).optional().describe(`The matches by ${name}.`)]);
  return listOf(item).extend({
    facets: (z.object(Object.fromEntries(counts)) as z.ZodType as z.ZodType<Facets<Name>>)
      .optional()
      .describe('The counts that `facets` asked for. A record with no value for a facet is not counted in it.'),
    hints,
  });
}
