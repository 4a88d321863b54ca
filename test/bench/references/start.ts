import { fileURLToPath } from 'node:url';
import type { Cluster } from '../../faults/support/cluster.ts';
import { whenReady } from '../../faults/support/role.ts';

/** The references are plain JavaScript, so that no loader stands between them and Node. */
export function startReference(cluster: Cluster, script: string, args: string[]) {
  return whenReady(cluster.launch(args, { NODE_ENV: 'production' }, fileURLToPath(new URL(script, import.meta.url))));
}
