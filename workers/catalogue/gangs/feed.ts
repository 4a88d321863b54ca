import type { FeedModel } from '../feed-model.ts';

export const gangFeed: FeedModel = { prepare: async () => () => null, sample: () => [] };
