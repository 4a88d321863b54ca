// The ceiling: uWebSockets.js sending ready bytes, with no key, no limit and no work.
import { readFileSync } from 'node:fs';
import { loadUws } from '../../../dist/gateway/http/uws-addon.js';

const recorded = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const answers = new Map(recorded.map(({ path, head, body }) => [path, { head, body: Buffer.from(body) }]));
const uws = loadUws();

uws
  .App()
  .get('/*', (response, request) => {
    const query = request.getQuery();
    const { head, body } = answers.get(query ? `${request.getUrl()}?${query}` : request.getUrl());
    response.writeStatus(head).end(body);
  })
  .listen('127.0.0.1', 0, (socket) => {
    console.log(JSON.stringify({ port: uws.us_socket_local_port(socket), msg: 'It is ready' }));
  });
