import { z } from 'zod';
import { names, summary, time } from './fields.ts';

export const newsItem = z.object({
  id: z.string(),
  title: z.string(),
  summary,
  url: z.string(),
  publisher: z.string(),
  published_at: time,
  cves: names,
});

export type NewsItem = z.infer<typeof newsItem>;
