import { verify } from 'node:crypto';
import canonicalize from 'canonicalize';
import { expect } from 'vitest';
import type { Service } from '../../support/service.ts';

export async function post(service: Service, message: unknown, headers: Record<string, string> = {}) {
  const response = await fetch(`${service.url}/mcp`, {
    method: 'POST',
    headers: {
      'x-api-key': service.key,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...headers,
    },
    body: typeof message === 'string' ? message : JSON.stringify(message),
  });
  const text = await response.text();
  return { status: response.status, headers: response.headers, text, body: text ? JSON.parse(text) : null };
}

export const rpc = (method: string, params?: unknown) => ({ jsonrpc: '2.0', id: 1, method, params });
export const toolCall = (name: string, given?: unknown) => rpc('tools/call', { name, arguments: given });

/** The manifest of a tool result whose two copies agree and whose signature holds. */
export async function verifiedManifest(service: Service, result: any) {
  expect(result.isError, result.content[0].text).toBeUndefined();
  const { manifest, signature } = result.structuredContent;
  const { pem } = await service.data('/intel/public-key');
  expect(JSON.parse(result.content[0].text)).toEqual(result.structuredContent);
  expect(verify(null, Buffer.from(canonicalize(manifest)!), pem, Buffer.from(signature, 'base64'))).toBe(true);
  return manifest;
}

/** As `verifiedManifest`, from a call whose whole response is under 40 KB. */
export async function callTool(service: Service, name: string, given?: unknown) {
  const { status, text, body } = await post(service, toolCall(name, given));
  expect(status, text).toBe(200);
  expect(Buffer.byteLength(text)).toBeLessThan(40_000);
  return verifiedManifest(service, body.result);
}
