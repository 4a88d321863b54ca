import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, type TestContext, test, vi } from 'vitest';
import type { Handler, HttpRequest, Reply } from '../../../gateway/http/exchange.ts';
import { listen } from '../../../gateway/http/listen.ts';

const MB = 1024 * 1024;
const BIG = randomBytes(12 * MB);
const sha256 = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex');
const ok = (body?: Reply['body']): Reply => ({ status: 200, headers: {}, body });
const noAddon = () => {
  throw new Error('no addon for this platform');
};

function* pieces(bytes: Buffer, size: number) {
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}

function endless(size = 64 * 1024) {
  const source = { produced: 0, stream: new Readable() };
  source.stream._read = () => {
    source.produced += size;
    source.stream.push(BIG.subarray(0, size));
  };
  return source;
}

describe.each(['uws', 'node'] as const)('the %s engine', (engine) => {
  async function start(context: TestContext, handler: Handler, port = 0) {
    const [warn, onError] = [vi.fn(), vi.fn()];
    const server = await listen(
      handler,
      { host: '127.0.0.1', port, warn, onError },
      engine === 'node' ? noAddon : undefined,
    );
    context.onTestFinished(() => server.close(0));
    const open = (text: string) => {
      const socket = connect(server.port, '127.0.0.1').on('error', () => {});
      socket.write(text);
      return socket;
    };
    const raw = async (head: string, body = '') =>
      (await open(`${head}\r\nHost: x\r\nConnection: close\r\n\r\n${body}`).toArray()).join('');
    return { server, warn, onError, open, raw, url: `http://127.0.0.1:${server.port}/` };
  }

  test('is the one chosen, with a warning only for the fallback', async (context) => {
    const { server, warn } = await start(context, async () => ok());
    expect(server.engine).toBe(engine);
    expect(warn.mock.calls).toEqual(engine === 'uws' ? [] : [[expect.stringContaining('no addon for this platform')]]);
  });

  test('hands over the request undecoded, and it outlives an await', async (context) => {
    let seen: (Omit<HttpRequest, 'address'> & { address: string }) | undefined;
    const { raw } = await start(context, async (request) => {
      await sleep(5);
      seen = { ...request, address: request.address() };
      return ok();
    });
    await raw(
      'POST /a%2Fb?p=notepad++&x=%zz?y HTTP/1.1\r\nX_A: 1\r\nx_a: 2\r\nConstructor: c\r\nContent-Length: 2',
      'hi',
    );
    expect(seen).toMatchObject({ method: 'POST', path: '/a%2Fb', query: 'p=notepad++&x=%zz?y', address: '127.0.0.1' });
    expect([seen?.headers.x_a, seen?.headers.constructor, seen?.body.toString()]).toEqual(['1, 2', 'c', 'hi']);
  });

  test('sends the status, repeated headers and the length in bytes', async (context) => {
    const { url } = await start(context, async () => ({
      status: 404,
      headers: { 'Set-Cookie': ['a=1', 'b=2'] },
      body: 'Akış',
    }));
    const response = await fetch(url);
    expect([response.status, response.headers.get('content-length'), await response.text()]).toEqual([
      404,
      '6',
      'Akış',
    ]);
    expect(response.headers.getSetCookie()).toEqual(['a=1', 'b=2']);
  });

  test('answers HEAD with the length and no body, and releases a stream', async (context) => {
    const { stream } = endless();
    const { raw } = await start(context, async ({ path }) => ok(path === '/text' ? 'Akış' : { stream, length: 5e9 }));
    expect(await raw('HEAD /text HTTP/1.1')).toMatch(/content-length: 6\r\n(.+\r\n)*\r\n$/i);
    expect(await raw('HEAD /stream HTTP/1.1')).toMatch(/content-length: 5000000000\r\n(.+\r\n)*\r\n$/i);
    expect(stream.destroyed).toBe(true);
  });

  test.for([204, 304])('sends neither body nor length with a %i', async (status, context) => {
    const { raw } = await start(context, async () => ({ status, headers: { ETag: 'W/"1"' }, body: 'unsent' }));
    const response = await raw('GET / HTTP/1.1');
    expect(response).toMatch(new RegExp(`^HTTP/1.1 ${status} .*ETag: W/"1".*\r\n\r\n$`, 's'));
    expect(response).not.toMatch(/content-length|unsent/i);
  });

  test.for<[string, Handler]>([
    ['throws', noAddon],
    ['rejects', async () => noAddon()],
    ['puts a line break in a header', async () => ({ status: 200, headers: { Location: '/\r\nX-Extra: 1' } })],
  ])('gives a 500 when the handler %s', async ([, handler], context) => {
    const { url, onError } = await start(context, handler);
    const response = await fetch(url);
    expect([response.status, await response.json()]).toMatchObject([500, { error: { code: 'internal_error' } }]);
    expect(onError).toHaveBeenCalledOnce();
  });

  test.for(['counted', 'chunked'])('reads a %s body of 256 KB and refuses a byte more', async (framing, context) => {
    const { url } = await start(context, async ({ body }) => ok(sha256(body)));
    const post = (bytes: Buffer) =>
      fetch(url, {
        method: 'POST',
        duplex: 'half',
        body: framing === 'counted' ? bytes : Readable.from(pieces(bytes, 9999)),
      });
    const largest = BIG.subarray(0, 256 * 1024);
    for (const size of [largest.length + 1, 4 * MB]) {
      const refused = await post(BIG.subarray(0, size));
      expect([refused.status, await refused.json()]).toMatchObject([413, { error: { code: 'payload_too_large' } }]);
    }
    expect(await (await post(largest)).text()).toBe(sha256(largest));
  });

  test('takes 16 KB of URL and headers, even in pieces, and refuses more', async (context) => {
    const { open, raw } = await start(context, async () => ok());
    const socket = open(`GET /?${'q'.repeat(8000)} HTTP/1.1\r\nHost: x\r\n`);
    await sleep(20);
    socket.write(`X-Long: ${'h'.repeat(8000)}\r\n\r\n`);
    expect(String(await once(socket, 'data'))).toMatch(/^HTTP\/1.1 200/);
    expect(await raw(`GET /?${'q'.repeat(17_000)} HTTP/1.1`)).toMatch(/^HTTP\/1.1 431.*over 16 KB/s);
    expect(await raw(`GET / HTTP/1.1\r\nX-Long: ${'h'.repeat(17_000)}`)).toMatch(/^HTTP\/1.1 431.*over 16 KB/s);
  });

  test('refuses two different lengths, and serves nothing more on that connection', async (context) => {
    const handler = vi.fn(async () => ok());
    const { open } = await start(context, handler);
    const head = 'POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 0\r\nContent-Length: 27\r\n\r\n';
    expect((await open(head).toArray()).join('')).toMatch(/^HTTP\/1.1 400/);
    await new Promise((resolve) => open(`${head}GET / HTTP/1.1\r\nHost: x\r\n\r\n`).resume().on('close', resolve));
    expect(handler).not.toHaveBeenCalled();
  });

  test.for<[string, () => Reply['body']]>([
    ['buffer', () => BIG],
    ['stream of known length', () => ({ stream: Readable.from(pieces(BIG, 255 * 1024)), length: BIG.length })],
    ['stream of small pieces', () => ({ stream: Readable.from(pieces(BIG, 5000)), length: BIG.length })],
    ['stream of unknown length', () => ({ stream: Readable.from(pieces(BIG, 100_000)), length: null })],
  ])('delivers a large %s to a late reader, even while closing', async ([, body], context) => {
    const { url, server, onError } = await start(context, async () => ok(body()));
    const response = await fetch(url);
    const closed = server.close(50_000);
    await sleep(50);
    expect(sha256(new Uint8Array(await response.arrayBuffer()))).toBe(sha256(BIG));
    await closed;
    expect(onError).not.toHaveBeenCalled();
  });

  test.for([{ length: 0 }, { length: null }])('ends an empty stream of length $length', async ({ length }, context) => {
    const { url } = await start(context, async () => ok({ stream: Readable.from([]), length }));
    expect(await (await fetch(url)).text()).toBe('');
  });

  test.for<[string, () => Reply['body']]>([
    ['fails', () => ({ stream: Readable.from(pieces(BIG, 100)).map(noAddon), length: null })],
    ['is too short', () => ({ stream: Readable.from(['abc']), length: 4 })],
    ['is too long', () => ({ stream: Readable.from(['abc']), length: 2 })],
  ])('breaks the connection when a stream %s', async ([, body], context) => {
    const { url, onError } = await start(context, async () => ok(body()));
    await expect(fetch(url).then((response) => response.text())).rejects.toThrow();
    expect(onError).toHaveBeenCalledOnce();
  });

  test('lets a client abort during its upload, the handler or the download', async (context) => {
    const streams: Readable[] = [];
    const { open, onError } = await start(context, async ({ path }) => {
      const { stream } = endless();
      streams.push(stream);
      if (path === '/early') await once(early.destroy(), 'close').then(() => sleep(20));
      return ok({ stream, length: path === '/counted' ? 1e12 : null });
    });
    const early = open('GET /early HTTP/1.1\r\nHost: x\r\n\r\n');
    open('POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\nhalf').end();
    for (const path of ['/counted', '/chunked']) {
      const socket = open(`GET ${path} HTTP/1.1\r\nHost: x\r\n\r\n`);
      await once(socket, 'data');
      socket.destroy();
    }
    await expect.poll(() => streams.map((stream) => stream.destroyed), { timeout: 20_000 }).toEqual([true, true, true]);
    expect(onError).not.toHaveBeenCalled();
  });

  test('names a busy port', async (context) => {
    const { server } = await start(context, async () => ok());
    await expect(start(context, async () => ok(), server.port)).rejects.toMatchObject({
      code: 'bad_input',
      message: expect.stringContaining(`127.0.0.1:${server.port}: the port is in use`),
    });
  });

  test('finishes a request under way when closing, and cuts one that outlasts the grace', async (context) => {
    const handler = vi.fn<Handler>(({ path }) => (path === '/' ? sleep(100, ok('done')) : new Promise(() => {})));
    const [patient, hasty] = [await start(context, handler), await start(context, handler)];
    const outcomes = [patient.url, `${hasty.url}never`].map((url) =>
      fetch(url).then(
        (response) => response.text(),
        () => 'cut',
      ),
    );
    await expect.poll(() => handler.mock.calls.length, { interval: 5, timeout: 20_000 }).toBe(2);
    await Promise.all([patient.server.close(50_000), hasty.server.close(20)]);
    expect(await Promise.all(outcomes)).toEqual(['done', 'cut']);
    await expect(fetch(patient.url)).rejects.toThrow();
  });
});
