import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

export interface Answer {
  status: number;
  headers?: Record<string, string>;
  body: Buffer | string;
  /** After the body, drop the connection or keep it open, in place of ending the answer. */
  ending?: 'drop' | 'stall';
}

/** `target` is the path and query below the base address; `forward` asks the real service for any target. */
export type Tamper = (
  target: string,
  forward: (target: string) => Promise<Answer & { body: Buffer }>,
) => Promise<Answer>;

/** Stands on loopback between a client and the service, until the test ends. */
export async function startTamperingProxy(serviceUrl: string, tamper: Tamper = (target, forward) => forward(target)) {
  const base = new URL(serviceUrl).pathname;
  const asked: Array<{ target: string; apiKey: string | undefined }> = [];

  const server = createServer(async (request, response) => {
    const target = request.url!.slice(base.length);
    const apiKey = request.headers['x-api-key'] as string | undefined;
    asked.push({ target, apiKey });
    const { status, headers, body, ending } = await tamper(target, async (path) => {
      const real = await fetch(serviceUrl + path, { headers: apiKey ? { 'x-api-key': apiKey } : {} });
      return { status: real.status, body: Buffer.from(await real.arrayBuffer()) };
    });
    response.writeHead(status, headers);
    if (ending) response.write(body, () => ending === 'drop' && response.destroy());
    else response.end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`, asked };
}

/** Rewrites the text of every answer. */
export function editing(edit: (text: string) => string): Tamper {
  return async (target, forward) => {
    const answer = await forward(target);
    return { ...answer, body: edit(answer.body.toString()) };
  };
}
