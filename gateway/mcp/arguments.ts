import type { EchoedRequest } from '../../shared/contract/envelope.ts';
import type { Parameter } from '../../shared/contract/parameters.ts';
import { pathParameter, type Route } from '../../shared/contract/routes.ts';
import { ThreatsealError } from '../../shared/errors.ts';
import { shorten } from '../../shared/text.ts';
import { TOOL_PAGE_SIZE } from './tools.ts';

/** They are echoed in the result, where they must leave room for the answer. The longest `q` fits in any script. */
const MAX_ARGUMENT_BYTES = 7000;

/** A tool's arguments as the request to its route. Their values are read later, just as an address's are. */
export function toRequest(route: Route, given: unknown): EchoedRequest {
  const query = toTexts(route, given ?? {});
  if (Buffer.byteLength(JSON.stringify(query)) > MAX_ARGUMENT_BYTES)
    throw invalid(`The arguments may come to at most ${MAX_ARGUMENT_BYTES} bytes.`);
  if (route.parameters.limit) query.limit ??= String(TOOL_PAGE_SIZE);

  const inPath = pathParameter(route);
  if (!inPath) return { path: route.path, query, view: 'compact' };
  const { [inPath]: id, ...rest } = query;
  if (!id) throw invalid(`"${inPath}" is required, and must be ${route.parameters[inPath]?.expected}.`);
  return { path: route.path.replace(`{${inPath}}`, () => id), query: rest, view: 'compact' };
}

function toTexts({ parameters }: Route, given: unknown): Record<string, string> {
  const allowed = `Allowed: ${Object.keys(parameters).join(', ')}.`;
  if (typeof given !== 'object' || Array.isArray(given)) throw invalid(`"arguments" must be an object. ${allowed}`);
  const texts: Record<string, string> = {};
  for (const [name, value] of Object.entries(given as object)) {
    const parameter = Object.hasOwn(parameters, name) && parameters[name];
    if (!parameter) throw invalid(`"${shorten(name, 80)}" is not an argument of this tool. ${allowed}`);
    const text = toText(name, parameter, value);
    if (text) texts[name] = text;
  }
  return texts;
}

/** Models send a list for a comma list, text for a number or a boolean, and null for what they leave out. */
function toText(name: string, parameter: Parameter, value: unknown): string {
  const members = (Array.isArray(value) ? value : [value]).filter((member) => member !== null);
  if (members.some((member) => typeof member === 'object'))
    throw invalid(`"${name}" must be ${parameter.expected}, not an object or a nested list.`);
  const texts = members.map((member) => String(member).toWellFormed().trim()).filter(Boolean);
  if (texts.length > 1 && !parameter.repeatable) throw invalid(`"${name}" takes one value, not a list.`);
  return texts.join(',');
}

function invalid(message: string): ThreatsealError {
  return new ThreatsealError('invalid_parameter', message);
}
