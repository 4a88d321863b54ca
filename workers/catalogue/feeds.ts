import type { Feed } from '../../shared/contract/feeds.ts';
import { advisoryFeed } from './advisories/feed.ts';
import { breachFeed } from './breaches/feed.ts';
import { cveFeed } from './cves/feed.ts';
import type { FeedModel } from './feed-model.ts';
import { gangFeed } from './gangs/feed.ts';
import { incidentFeed } from './incidents/feed.ts';
import { newsFeed } from './news/feed.ts';

export const FEED_MODELS: Record<Feed, FeedModel> = {
  news: newsFeed,
  breaches: breachFeed,
  incidents: incidentFeed,
  advisories: advisoryFeed,
  gangs: gangFeed,
  cves: cveFeed,
};

/** A record takes only from feeds before its own, so one pass settles every link. */
export const BUILD_ORDER = Object.keys(FEED_MODELS) as Feed[];
