import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { buildDocument } from '../../../gateway/reference/document.ts';

export const document = JSON.parse(JSON.stringify(buildDocument()));
export const operations: [path: string, operation: any][] = Object.entries<any>(document.paths).map(([path, item]) => [
  path,
  item.get,
]);

/** Every object in a JSON value, with the way to it. */
export function objectsIn(value: any, at = ''): [string, any][] {
  if (typeof value !== 'object' || value === null) return [];
  return [[at, value], ...Object.entries(value).flatMap(([key, child]) => objectsIn(child, `${at}/${key}`))];
}

/** The published schemas let an undocumented field or value pass, which a test of the documentation must not. */
function closed(components: any) {
  const copy = structuredClone(components);
  for (const [, schema] of objectsIn(copy)) {
    if (schema.properties) schema.additionalProperties = false;
    if (schema['x-extensible-enum']) schema.enum = schema['x-extensible-enum'];
  }
  return copy;
}

function checker(components: any) {
  const ajv = addFormats(new Ajv2020({ strict: false })).addSchema({ components }, 'api');
  return (schema: any, value: unknown) => {
    const validate = schema.$ref ? ajv.getSchema(`api${schema.$ref}`)! : ajv.compile(schema);
    return validate(value) ? [] : validate.errors;
  };
}

export const faultsAsPublished = checker(document.components);
const faultsWhenClosed = checker(closed(document.components));

export const faultsOf = (schema: any, value: unknown) => [
  ...faultsAsPublished(schema, value)!,
  ...faultsWhenClosed(schema, value)!,
];
