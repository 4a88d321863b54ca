import type { NewsItem } from '../../../shared/contract/news.ts';

/** One article as one feed lists it. */
export type NewsFact = Omit<NewsItem, 'id'>;
