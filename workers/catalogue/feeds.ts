import type { Feed } from '../../shared/contract/feeds.ts';
import { cveFeed } from './cves/feed.ts';
import type { FeedModel } from './feed-model.ts';

export const FEED_MODELS: Partial<Record<Feed, FeedModel>> = { cves: cveFeed };
