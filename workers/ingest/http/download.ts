import { createHash } from 'node:crypto';
import { ThreatsealError } from '../../../shared/errors.ts';
import type { Fact } from '../../catalogue/fact.ts';
import type { Spool } from '../../spool.ts';
import type { Download, DownloadOptions } from '../fetch/fetcher.ts';
import { badFile, describeSize } from '../files/bad-file.ts';
import { type Bytes, gunzip, peek } from '../files/bytes.ts';
import { ARCHIVE_NAME } from '../files/inputs.ts';
import { readJson } from '../files/json.ts';
import { readText } from '../files/text.ts';
import { unpack } from '../files/unpack.ts';
import { showValue } from '../files/values.ts';
import type { Loader } from '../loader.ts';
import type { InputFile, Parsed, Source } from '../source.ts';
import type { HttpSession } from './session.ts';
import { type Answer, type TransferOptions, transfer } from './transfer.ts';
import { nameOf, UpstreamError } from './upstream-error.ts';

const MAX_BYTES = 128 * 2 ** 20;
const MAX_EXPANSION = 8;
const MAX_MINUTES = 10;

export type Received = Answer & { options: TransferOptions };

export async function receiveVerified(
  session: HttpSession,
  address: string | URL,
  given: DownloadOptions,
): Promise<Received> {
  if (!URL.canParse(String(address))) {
    throw new ThreatsealError(
      'service_failed',
      `Upstream gave a link that is not a valid address: ${showValue(address)}`,
    );
  }
  const url = new URL(address);
  const { maxBytes = MAX_BYTES, maxUnpackedBytes = maxBytes * MAX_EXPANSION, maxMinutes = MAX_MINUTES } = given;
  const options = { ...given, maxBytes, maxUnpackedBytes, maxMinutes };
  const answer = await session.pace.retry(url, () => transfer(session, url, options));
  if (answer.body) await verifyBody(answer.url, answer.body, options, session.signal);
  return { ...answer, options };
}

export function toDownload({ url, status, body, options }: Received, session: HttpSession, loader: Loader): Download {
  const { source } = session.plan;
  // What upstream serves now outranks any earlier copy, whatever its Last-Modified says.
  const outer = { name: nameOf(url), modifiedAt: Date.now() };
  const wants = (path: string): boolean => ARCHIVE_NAME.test(path) || source.accepts(path);
  const rules = {
    wants: (path: string) => wants(path.replace(/\.gz$/i, '')),
    maxUnpackedBytes: options.maxUnpackedBytes,
    seekable: false,
  };

  async function* files(): AsyncIterable<InputFile> {
    if (!body) throw badFile(outer, `answered ${status}`);
    const giveBack = session.borrow(body);
    try {
      for await (const opened of unpack({ ...outer, bytes: body.read() }, rules)) {
        if ('failed' in opened) throw opened.failed;
        yield opened;
      }
    } finally {
      await giveBack();
    }
  }

  async function read<Result>(reader: (file: InputFile) => Promise<Result>): Promise<Result> {
    for await (const file of files()) return await reader(file);
    throw badFile(outer, 'holds no file that this source reads');
  }

  async function load(onFact?: (fact: Fact) => void): Promise<void> {
    async function* parse(file: InputFile): AsyncIterable<Parsed> {
      for await (const entry of source.parse(file)) {
        if ('fact' in entry) onFact?.(entry.fact);
        yield entry;
      }
    }
    let loaded = 0;
    for await (const file of files()) {
      if (file.name === outer.name) await loader.load(file, parse(file));
      else if (!(await loadEntry(file, parse, loader))) continue;
      loaded++;
    }
    if (loaded === 0) throw badFile(outer, 'holds no file that this source reads');
  }

  return { status, url: url.href, load, read, text: () => read(readText), json: () => read(readJson) };
}

/** An unreadable file in an intact archive counts as a rejected record: another download would not fix it. */
async function loadEntry(file: InputFile, parse: Source['parse'], loader: Loader): Promise<boolean> {
  let isArchiveIntact = true;
  async function* watched(): Bytes {
    try {
      yield* file.bytes;
    } catch (error) {
      isArchiveIntact = false;
      throw error;
    }
  }
  try {
    await loader.load(file, parse({ ...file, bytes: watched() }));
    return true;
  } catch (error) {
    if (!(isArchiveIntact && error instanceof ThreatsealError && error.code === 'bad_input')) throw error;
    await loader.load(file, [{ rejected: { where: 'the whole file', reason: error.message } }]);
    return false;
  }
}

/** Checks gzip's checksum and the published hash, as a cache can serve a truncated file with a matching length. */
async function verifyBody(url: URL, body: Spool, options: TransferOptions, signal: AbortSignal): Promise<void> {
  if (body.size() === 0) throw new UpstreamError(url, 'gave an empty answer');
  const { head, close } = await peek(body.read(), 2);
  await close();
  const isGzip = head[0] === 0x1f && head[1] === 0x8b;
  const hash = options.hash && createHash(options.hash.algorithm);
  const hashesUnpacked = isGzip && options.hash?.unpacked;
  if (hash && !hashesUnpacked) for await (const chunk of body.read()) hash.update(chunk);
  let size = 0;
  for await (const chunk of isGzip ? gunzip({ name: nameOf(url), modifiedAt: 0, bytes: body.read() }) : []) {
    signal.throwIfAborted();
    size += chunk.length;
    if (size > options.maxUnpackedBytes) {
      throw new UpstreamError(url, `unpacks to more than the limit of ${describeSize(options.maxUnpackedBytes)}`);
    }
    if (hashesUnpacked) hash?.update(chunk);
  }
  if (hash?.digest('hex') !== options.hash?.hex.trim().toLowerCase()) {
    throw new UpstreamError(url, `does not match its published ${options.hash?.algorithm} hash`);
  }
}
