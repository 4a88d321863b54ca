import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { createReferenceHandler } from '../../../gateway/reference/handler.ts';

const handle = createReferenceHandler();
const ask = (path: string, headers = {}, method = 'GET') =>
  handle({ method, path, query: '', headers, address: '127.0.0.1', body: Buffer.alloc(0) });

describe('the reference handler', () => {
  it.each(['/openapi.json', '/docs', '/docs/', '/docs/swagger-ui.css'])(
    'serves %s plain, gzipped, and as a 304',
    async (path) => {
      const plain = await ask(path);
      const packed = await ask(path, { 'accept-encoding': 'gzip' });
      expect([plain.status, plain.headers['Content-Encoding']]).toEqual([200, undefined]);
      expect(packed.headers['Content-Encoding']).toBe('gzip');
      expect(gunzipSync(packed.body as Buffer).equals(plain.body as Buffer)).toBe(true);
      const again = await ask(path, { 'if-none-match': plain.headers.ETag });
      expect([again.status, again.body]).toEqual([304, undefined]);
    },
  );

  it('allows the page nothing inline and nothing from another host', async () => {
    const policy = (await ask('/docs')).headers['Content-Security-Policy'];
    expect(policy).toContain("default-src 'none'");
    expect(policy).not.toMatch(/unsafe|\*|http/);
  });

  it.each(['/docs/index.html', '/docs/package.json', '/docs/../package.json'])('has no %s', async (path) => {
    expect((await ask(path)).status).toBe(404);
  });

  it('refuses to be written to', async () => {
    expect(await ask('/openapi.json', {}, 'PUT')).toMatchObject({ status: 405, headers: { Allow: 'GET, HEAD' } });
  });
});
