import { LRUCache } from 'lru-cache';
import { ERROR_STATUS } from '../../../shared/contract/errors.ts';
import { ThreatsealError } from '../../../shared/errors.ts';
import { toApiError } from '../../../shared/server/process/to-api-error.ts';
import type { Services } from '../../api/serve.ts';
import { createTurns } from '../../turns.ts';
import type { ReadOverview } from '../landing/overview.ts';
import { setStatus, show } from '../respond.tsx';
import { EXPLORER_PATH, type Pages, type Visit } from '../visit.ts';
import { readAddress } from './address.ts';
import type { Admit } from './admit.ts';
import { createAsker, isRefusal } from './ask.ts';
import { download } from './formats/download.ts';
import { Frame, RefusalPage, type Rendered } from './frame.tsx';
import { callsOf, type Scene, type View } from './view.ts';
import { VIEWS } from './views/index.ts';

/** A packet is cached for 50 s, so a page shows nothing that was signed more than a minute ago. */
const RENDERED_LIFE_MS = 10_000;
/** Few, so that a crowd of visitors leaves the gateway and the workers to the API. */
const PAGES_AT_ONCE = 4;
const MAX_WAITING = 200;

interface Explorer {
  services: Services;
  admit: Admit;
  readOverview: ReadOverview;
  cacheBytes: number;
}

export function routeExplorer(pages: Pages, { services, admit, readOverview, cacheBytes }: Explorer): void {
  const inTurn = createTurns(PAGES_AT_ONCE, MAX_WAITING, 'The explorer has too many visitors right now.');
  const cache = new LRUCache<string, Rendered>({
    // A quarter as much again as the packets have, at two bytes a character.
    maxSize: Math.max(1, Math.floor(cacheBytes / 8)),
    sizeCalculation: ({ markup }, key) => markup.length + key.length,
    ttl: RENDERED_LIFE_MS,
  });

  /** A rendering is valid only for the catalogue head that it was made under. */
  async function render(visit: Visit, view: View, scene: Scene): Promise<Rendered | { redirect: string }> {
    const { head } = visit.var.cluster;
    const key = `${head} ${JSON.stringify(scene.address)}`;
    async function draw(): Promise<Rendered | { redirect: string }> {
      const drawn = await view.draw(scene);
      if ('redirect' in drawn) return drawn;
      const { content, ...rest } = drawn;
      const rendered = { ...rest, markup: String(<div class="view">{content}</div>) };
      if (head) cache.set(key, rendered);
      return rendered;
    }
    return cache.get(key) ?? inTurn(async () => cache.get(key) ?? draw());
  }

  async function serveView(visit: Visit, view: View): Promise<Response> {
    const address = readAddress(visit, view.route);
    const asker = createAsker(visit, services.getPacket);
    const calls = callsOf(view, address);
    const { status, samples } = await readOverview(visit.var.cluster);
    const format = visit.req.query('format');
    if (format) return inTurn(() => download(visit, format, { ...calls, ...asker, address, samples }));
    const rendered = await render(visit, view, { address, ask: asker.ask, status, now: visit.var.cluster.now });
    if ('redirect' in rendered) return visit.redirect(rendered.redirect, 303);
    if (rendered.isRefused) visit.status(400);
    if (view.isIndexable && samples.length === 0) visit.header('X-Robots-Tag', 'nofollow');
    return show(visit, <Frame {...rendered} {...calls} address={address} samples={samples} />);
  }

  /** A program that asked for a file gets the API's form of an error. */
  function showFailure(visit: Visit, error: unknown): Response | Promise<Response> {
    const isFile = Boolean(visit.req.query('format'));
    if (!isFile && !isRefusal(error)) throw error;
    const { code, message } = toApiError(error, services.log);
    setStatus(visit, ERROR_STATUS[code], error as Error);
    if (code === 'missing_api_key') visit.header('WWW-Authenticate', 'Basic realm="Threatseal"');
    return isFile
      ? visit.json({ error: { code, message } })
      : show(visit, <RefusalPage isMissing={code === 'not_found'} message={message} />);
  }

  function route(path: string, serve: (visit: Visit) => Promise<Response>): void {
    pages.get(EXPLORER_PATH + path, async (visit) => {
      visit.header('X-Robots-Tag', 'noindex, nofollow');
      try {
        return (await admit(visit)) ?? (await serve(visit));
      } catch (error) {
        return showFailure(visit, error);
      }
    });
  }

  for (const view of VIEWS) route(view.path, (visit) => serveView(visit, view));
  route('/*', () => Promise.reject(new ThreatsealError('not_found', 'There is no page here.')));
}
