import type { FeedModel } from '../feed-model.ts';

export const incidentFeed: FeedModel = { prepare: async () => () => null, sample: () => [] };
