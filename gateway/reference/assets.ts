import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { lazily } from '../../shared/memoise.ts';
import { JSON_TYPE } from '../api/replies.ts';
import { buildDocument } from './document.ts';

export interface Asset {
  type: string;
  body: Buffer;
  gzipped: Buffer;
  etag: string;
}

const HTML_TYPE = 'text/html; charset=utf-8';
const SCRIPT_TYPE = 'text/javascript; charset=utf-8';
const STYLE_TYPE = 'text/css; charset=utf-8';

/** The assets by URL path. The list is fixed, so no part of a request is ever used as a file name. */
export function createAssets(hasExplorer: boolean): Map<string, () => Promise<Asset>> {
  const page = lazyAsset(HTML_TYPE, async () => (await import('./viewer/page.tsx')).renderViewerPage(hasExplorer));
  return new Map([
    ['/openapi.json', lazyAsset(JSON_TYPE, () => JSON.stringify(buildDocument(), null, 2))],
    ['/docs', page],
    ['/docs/', page],
    ['/docs/viewer.js', lazyAsset(SCRIPT_TYPE, () => readViewerFile('viewer.js'))],
    ['/docs/viewer.css', lazyAsset(STYLE_TYPE, () => readViewerFile('viewer.css'))],
    ['/docs/swagger-ui-bundle.js', lazyAsset(SCRIPT_TYPE, () => readSwaggerFile('swagger-ui-bundle.js'))],
    ['/docs/swagger-ui.css', lazyAsset(STYLE_TYPE, () => readSwaggerFile('swagger-ui.css'))],
  ]);
}

function readViewerFile(name: string): Promise<Buffer> {
  return readFile(new URL(`viewer/${name}`, import.meta.url));
}

function readSwaggerFile(name: string): Promise<Buffer> {
  return readFile(createRequire(import.meta.url).resolve(`swagger-ui-dist/${name}`));
}

function lazyAsset(type: string, read: () => string | Promise<string | Buffer>): () => Promise<Asset> {
  return lazily(async () => {
    const body = Buffer.from(await read());
    const etag = `W/"${createHash('sha256').update(body).digest('base64url')}"`;
    return { type, body, gzipped: await promisify(gzip)(body), etag };
  });
}
