import type { FeedModel } from '../feed-model.ts';

export const newsFeed: FeedModel = { prepare: async () => () => null, sample: () => [] };
