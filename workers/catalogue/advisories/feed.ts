import type { FeedModel } from '../feed-model.ts';

export const advisoryFeed: FeedModel = { prepare: async () => () => null, sample: () => [] };
