import { once } from 'node:events';
import { get as getPlain, type IncomingMessage } from 'node:http';
import { get as getSecure } from 'node:https';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';

const CHUNK_BYTES = 256 * 2 ** 10;
/** `Response` refuses a body with these. */
const BODILESS_STATUSES = [204, 205, 304];

/**
 * As much of `fetch` as the API client needs: a GET that follows no redirect. Node's own unpacks 16 KB at a time and
 * copies each piece, which for a snapshot costs more than verifying it.
 */
export const fetchInBulk: typeof fetch = async (address, { headers, signal } = {}) => {
  const url = new URL(String(address));
  const request = (url.protocol === 'https:' ? getSecure : getPlain)(url, {
    headers: { 'accept-encoding': 'gzip', 'user-agent': 'node', ...Object.fromEntries(new Headers(headers)) },
    signal: signal ?? undefined,
  });
  // A failure after the response has begun reaches the reader of its body.
  request.on('error', () => {});
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  const { statusCode: status = 0, headersDistinct } = response;
  const isPacked = /^(?:x-)?gzip$/i.test(response.headers['content-encoding'] ?? '');
  const body = isPacked ? pipeline(response, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}) : response;
  const hasBody = !BODILESS_STATUSES.includes(status);
  if (!hasBody) body.destroy();
  return new Response(hasBody ? toWebStream(body) : null, {
    status,
    headers: Object.entries(headersDistinct).map(([name, values]): [string, string] => [name, String(values)]),
  });
};

/** `Readable.toWeb` copies each chunk, and `ReadableStream.from` leaves the connection open if cancelled unread. */
function toWebStream(body: Readable): ReadableStream<Uint8Array> {
  const chunks = body[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void body.destroy(),
  });
}
