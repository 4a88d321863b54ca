import type { Catalogue } from '../catalogue.ts';
import { fetchSigned, type Target } from '../wrk.ts';
import { startReference } from './start.ts';

/** uWS writes these itself. */
const OWN_HEADERS = ['content-length', 'date', 'uwebsockets'];

/** Bare uWS, which replays the headers and bodies that the gateway gave for `paths`. */
export async function startBare({ cluster, cached }: Catalogue, paths: string[]): Promise<Target> {
  const recorded = [];
  for (const path of new Set(paths)) {
    const { headers, body } = await fetchSigned(cached, path);
    const lines = [...headers].filter(([name]) => !OWN_HEADERS.includes(name)).map((header) => header.join(': '));
    recorded.push({ path, head: ['200 OK', ...lines].join('\r\n'), body });
  }
  const server = await startReference(cluster, 'bare-server.mjs', [cluster.save(recorded)]);
  return { ...cached, port: server.port, processes: { server } };
}
