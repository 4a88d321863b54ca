import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { fetchInBulk } from '../../cli/fetch-in-bulk.ts';
import { createClient } from '../../client/api/client.ts';

const TEXT = 'Örnek\n'.repeat(100_000);
const PACKED = gzipSync(TEXT);
const GZIP = { 'content-encoding': 'gzip' };

async function serve(answer: RequestListener) {
  const server = createServer(answer).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

test('a body is the same packed or plain, and the headers pass both ways', async () => {
  const url = await serve(({ url, headers }, response) => {
    const echo = { echo: `${headers['x-api-key']} ${headers['accept-encoding']}` };
    if (url === '/packed') response.writeHead(200, { ...echo, ...GZIP }).end(PACKED);
    else response.writeHead(200, echo).end(TEXT);
  });
  for (const path of ['/packed', '/plain']) {
    const response = await fetchInBulk(url + path, { headers: { 'x-api-key': 'key' } });
    expect(response.headers.get('echo')).toBe('key gzip');
    expect((await response.text()) === TEXT).toBe(true);
  }
});

test.each<[string, string, RequestListener]>([
  ['closes the connection', 'network', (request) => request.socket.destroy()],
  ['never answers', 'timeout', () => {}],
  ['stalls in the body', 'timeout', (_, response) => response.writeHead(200, GZIP).write(PACKED.subarray(0, 99))],
  ['cuts the gzip short', 'truncated', (_, response) => response.writeHead(200, GZIP).end(PACKED.subarray(0, 99))],
  ['breaks off the body', 'truncated', (request, response) => response.write('{', () => request.socket.destroy())],
  ['has no content', 'http_error', (_, response) => response.writeHead(204).end()],
  ['redirects elsewhere', 'redirected', (_, response) => response.writeHead(302, { location: '//a.invalid' }).end('.')],
])('a server that %s gives the client the error %s', async (_, code, answer) => {
  const timeoutMs = code === 'timeout' ? 100 : 30_000;
  const client = createClient({ url: await serve(answer), retries: 0, timeoutMs, fetch: fetchInBulk });
  await expect(client.getPublicKey()).rejects.toMatchObject({ code });
});

test('a body that is cancelled unread frees its connection', async () => {
  let closed: Promise<unknown> | undefined;
  const url = await serve((_, response) => {
    closed = once(response, 'close');
    response.writeHead(200, GZIP).write(PACKED.subarray(0, 99));
  });
  await (await fetchInBulk(url)).body?.cancel();
  await expect(closed).resolves.toEqual([]);
});
