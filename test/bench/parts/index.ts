import type { Part } from '../part.ts';
import { explorer } from './explorer.ts';
import { facets } from './facets.ts';
import { fleet } from './fleet.ts';
import { meilisearch } from './meilisearch/part.ts';
import { mirror } from './mirror.ts';
import { packageAdvisories } from './package-advisories.ts';
import { packages } from './packages.ts';
import { recovery } from './recovery.ts';
import { release } from './release.ts';
import { repeated } from './repeated.ts';
import { throughput } from './throughput/part.ts';
import { workerStart } from './worker-start.ts';

export const PARTS: Record<string, Part> = {
  throughput,
  meilisearch,
  'worker-start': workerStart,
  release,
  repeated,
  facets,
  explorer,
  recovery,
  packages,
  'package-advisories': packageAdvisories,
  fleet,
  mirror,
};
