import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { listen } from '../../gateway/http/listen.ts';

function start(engine: string, port: number) {
  const noAddon = () => {
    throw new Error('no addon for this platform');
  };
  const options = { host: '127.0.0.1', port, warn: () => {}, onError: console.error };
  return listen(
    async () => ({ status: 200, headers: {}, body: 'ok' }),
    options,
    engine === 'node' ? noAddon : undefined,
  );
}

test.for(['uws', 'node'])(
  'a closing %s server answers on a kept-alive connection, and frees its port',
  async (engine) => {
    const server = await start(engine, 0);
    const socket = connect(server.port, '127.0.0.1');
    const ask = async () => {
      socket.write('GET / HTTP/1.1\r\nHost: x\r\n\r\n');
      return String((await once(socket, 'data'))[0]);
    };
    expect(await ask()).not.toMatch(/connection: close/i);

    const closed = server.close(10_000);
    expect(await ask()).toMatch(/^HTTP\/1.1 200 .*connection: close/is);
    await closed;
    socket.destroy();

    const next = await start(engine, server.port);
    expect(next).toMatchObject({ engine, port: server.port });
    await next.close(0);
  },
);
