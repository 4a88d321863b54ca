import { Hono, type MiddlewareHandler } from 'hono';
import type { Redis } from 'ioredis';
import { ThreatsealError } from '../../shared/errors.ts';
import { lazily } from '../../shared/memoise.ts';
import type { Context } from '../../shared/server/process/context.ts';
import { type Identity, openIdentity } from '../accounts/auth.ts';
import { findSignedIn } from '../accounts/sessions.ts';
import type { AccountSettings } from '../accounts/settings.ts';
import { openStore } from '../accounts/store.ts';
import { createThrottle } from '../accounts/throttle.ts';
import { admitAddress } from '../api/limits/admit.ts';
import { failureReply, type Services } from '../api/serve.ts';
import type { Handler, HttpRequest } from '../http/exchange.ts';
import { fromFetchResponse, toFetchRequest } from '../http/fetch-bridge.ts';
import { routeEntry } from './account/routes/entry.tsx';
import { routeInvitations } from './account/routes/invitations.tsx';
import { routeKeys } from './account/routes/keys.tsx';
import { routeMembers } from './account/routes/members.tsx';
import { routeOrganisations } from './account/routes/organisations.tsx';
import { routeRecovery } from './account/routes/recovery.tsx';
import { routeSettings } from './account/routes/settings.tsx';
import { routeAssets } from './assets/files.ts';
import { sessionToken } from './cookies.ts';
import { admitToExplorer } from './explorer/admit.ts';
import { routeExplorer } from './explorer/routes.tsx';
import type { ExplorerSettings } from './explorer/settings.ts';
import { acceptForm, strictHeaders, withinDeadline } from './guards.ts';
import { createOverview } from './landing/overview.ts';
import { routeLanding } from './landing/page.tsx';
import { showError } from './respond.tsx';
import type { VisitEnv } from './visit.ts';

export function createPages(
  context: Context,
  services: Services,
  redis: Redis,
  settings: AccountSettings,
  explorer: ExplorerSettings,
): Handler {
  const { log } = services;
  const hasExplorer = explorer.audience !== 'off';
  const pages = new Hono<VisitEnv>({ strict: false });
  pages.use(strictHeaders);
  routeAssets(pages);
  pages.use(withinDeadline);
  const getIdentity = lazily(() => openStore(services.db).then(openIdentity));
  const readOverview = createOverview(services);
  if (hasExplorer) {
    // Before the account centre's admission, as it has its own.
    const admit = admitToExplorer(services, explorer, getIdentity);
    routeExplorer(pages, { services, admit, readOverview, cacheBytes: context.settings.cacheBytes });
  }
  pages.use(admitVisit(services, redis, settings, getIdentity), acceptForm);
  routeLanding(pages, readOverview, settings);
  routeEntry(pages, settings);
  routeRecovery(pages, settings.mail, log);
  routeKeys(pages);
  routeOrganisations(pages);
  routeMembers(pages);
  routeInvitations(pages, settings);
  routeSettings(pages);
  pages.notFound((visit) => showError(visit, new ThreatsealError('not_found', 'There is no page here.'), log));
  pages.onError((error, visit) => showError(visit, error, log));

  return async (request) => {
    if (!['GET', 'HEAD', 'POST'].includes(request.method))
      return { status: 405, headers: { Allow: 'GET, HEAD, POST' } };
    const origin = context.settings.publicUrl ?? originOf(request);
    const reply = await fromFetchResponse(
      await pages.fetch(toFetchRequest(request, 'http://localhost'), { request, origin, hasExplorer }),
    );
    try {
      return services.countUnread(`pages:${request.address()}`, reply);
    } catch (error) {
      return failureReply(error, undefined, services);
    }
  };
}

/** Counts the request against its IP address, and loads the signed-in account. */
function admitVisit(
  services: Services,
  redis: Redis,
  { caps }: AccountSettings,
  getIdentity: () => Promise<Identity>,
): MiddlewareHandler<VisitEnv> {
  const throttle = createThrottle(redis);
  return async (visit, next) => {
    visit.header('Cache-Control', 'no-store');
    const { admission, denial } = await admitAddress(visit.env.request, services);
    if (denial) throw denial;
    const identity = await getIdentity();
    const token = sessionToken(visit);
    visit.set('visitor', (token && (await findSignedIn(identity, token))) || undefined);
    visit.set('cluster', admission.cluster);
    visit.set('identity', identity);
    visit.set('store', identity.store);
    visit.set('capCheck', { redis, caps });
    visit.set('throttle', throttle);
    await next();
  };
}

function originOf({ headers: { host = '' } }: HttpRequest): string {
  return /^([\w.-]+|\[[\da-f:]+\])(:\d+)?$/i.test(host) ? `http://${host}` : 'http://localhost';
}
