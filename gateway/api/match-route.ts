import { BASE_PATH, pathParameter, ROUTES, type RouteName, routeNamed } from '../../shared/contract/routes.ts';

const fixedPaths = new Map<string, RouteName>();
const parentPaths = new Map<string, RouteName>();

for (const name of Object.keys(ROUTES) as RouteName[]) {
  const route = routeNamed(name);
  if (pathParameter(route)) parentPaths.set(BASE_PATH + route.path.slice(0, route.path.indexOf('{')), name);
  else fixedPaths.set(BASE_PATH + route.path, name).set(`${BASE_PATH}${route.path}/`, name);
}

/** Takes the path as sent, so that an encoded slash inside an id is not a separator. */
export function matchRoute(path: string): RouteName | undefined {
  return fixedPaths.get(path) ?? parentPaths.get(path.slice(0, path.lastIndexOf('/', path.length - 2) + 1));
}
