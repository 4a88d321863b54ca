import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { limit } from '../../shared/contract/parameters.ts';
import { pathParameter, type QueryRouteName, type Route, routeNamed } from '../../shared/contract/routes.ts';
import { DESCRIPTIONS, READING_LISTS, READING_RESULTS } from './descriptions.ts';

export const TOOL_PAGE_SIZE = 10;

export const TOOLS: Tool[] = Object.entries(DESCRIPTIONS).map(([name, { route, title, about }]) => {
  const declared = routeNamed(route);
  return {
    name,
    title,
    description: [...about, ...(declared.parameters.page ? [READING_LISTS] : []), READING_RESULTS].join(' '),
    inputSchema: inputSchemaOf(declared),
    annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  };
});

export function routeOfTool(name: unknown): QueryRouteName | undefined {
  return typeof name === 'string' && Object.hasOwn(DESCRIPTIONS, name) ? DESCRIPTIONS[name]?.route : undefined;
}

function inputSchemaOf(route: Route): Tool['inputSchema'] {
  const properties = Object.entries(route.parameters).map(([name, parameter]) => {
    const { schema } = name === 'limit' ? limit(TOOL_PAGE_SIZE, 100) : parameter;
    // Some models' tool interfaces refuse `$schema`, and zod's `maximum` is only the largest safe integer.
    const { $schema, maximum, ...property } = z.toJSONSchema(schema);
    return [name, property];
  });
  const inPath = pathParameter(route);
  return {
    type: 'object',
    properties: Object.fromEntries(properties),
    ...(inPath && { required: [inPath] }),
    additionalProperties: false,
  };
}
