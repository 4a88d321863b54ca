import { z } from 'zod';
import { names, text, time } from './fields.ts';

export const BREACH_SOURCES = ['kvkk', 'sec', 'hibp'] as const;

export const breach = z.object({
  id: z.string(),
  source: z.enum(BREACH_SOURCES),
  organization: z.string(),
  title: z.string(),
  summary: text,
  domain: text,
  country: text.describe("The notice's jurisdiction, in ISO 3166-1 alpha-2; `null` for HIBP."),
  disclosed_at: time,
  occurred_at: time,
  records_affected: z.int().nullable(),
  data_classes: names,
  verified: z.boolean(),
  url: text,
});

export type Breach = z.infer<typeof breach>;
