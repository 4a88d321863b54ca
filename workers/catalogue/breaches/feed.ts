import type { FeedModel } from '../feed-model.ts';

export const breachFeed: FeedModel = { prepare: async () => () => null, sample: () => [] };
