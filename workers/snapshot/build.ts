import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import type { Notice } from '../../shared/contract/feeds/names.ts';
import { NOTICES, PACKAGE_NOTICES } from '../../shared/contract/sources.ts';
import { canonical } from '../../shared/envelope/canonical.ts';
import { type Signer, weakEtag } from '../../shared/server/cluster/signer.ts';
import {
  feedsIn,
  type SnapshotDetails,
  type SnapshotKind,
  snapshotBucket,
} from '../../shared/server/stores/snapshot-store.ts';
import { toCursor } from '../catalogue/read/cursor.ts';
import { withEverything } from '../catalogue/read/read-everything.ts';
import type { Store } from '../catalogue/store/collections.ts';
import { countsOf } from '../catalogue/store/history.ts';
import type { HeldLease } from '../catalogue/store/sync-state.ts';
import { signStream } from '../signing/sign-stream.ts';
import { createSpool, type Spool } from '../spool.ts';
import { manifestLines, withoutNewlines } from './manifest-lines.ts';

const GZIP = { level: 3, chunkSize: 2 ** 18 };
/** Each read, and each call of gzip, waits for another thread, so they are few and large. */
const READ_BYTES = 2 ** 20;

interface Signed {
  signature: string;
  details: Omit<SnapshotDetails, 'unpacked_length'>;
}

/** Builds, signs and publishes a snapshot. The lease keeps other builds out. */
export async function buildSnapshot(
  store: Store,
  kind: SnapshotKind,
  signer: Signer,
  lease: HeldLease,
): Promise<SnapshotDetails> {
  const spool = createSpool('The snapshot');
  try {
    return await publish(store, kind, spool, await spoolAndSign(store, kind, spool, signer, lease.signal), lease);
  } finally {
    await spool.close();
  }
}

async function spoolAndSign(
  store: Store,
  kind: SnapshotKind,
  spool: Spool,
  signer: Signer,
  signal: AbortSignal,
): Promise<Signed> {
  const notices = kind === 'main' ? await noticesOf(store) : PACKAGE_NOTICES;
  const query: Record<string, string> = kind === 'main' ? {} : { feed: kind };
  return withEverything(store, feedsIn(kind), async ({ head, records }) => {
    const summary = { counts: countsOf(head, feedsIn(kind)), cursor: toCursor(head), notices };
    const generatedAt = new Date().toISOString();
    async function* spooling(): AsyncIterable<Buffer> {
      for await (const block of manifestLines({ summary, generatedAt, keyId: signer.keyId, query }, records)) {
        signal.throwIfAborted();
        const appending = spool.append(block);
        // The block is hashed while it is written. A failure surfaces just below.
        appending.catch(() => {});
        yield block;
        await appending;
      }
    }
    const signature = await signStream(
      signer.privateKey,
      withoutNewlines(spooling()),
      withoutNewlines(spool.read(READ_BYTES)),
    );
    const details = {
      head: { seq: head.seq, token: head.token },
      records: Object.values(summary.counts).reduce((sum, count) => sum + count, 0),
      key_id: signer.keyId,
      // The summary's cursor determines the records, so they need not be hashed.
      etag: weakEtag(signer, 'snapshot', canonical(summary)),
      generated_at: generatedAt,
    };
    return { signature: signature.toString('base64'), details };
  });
}

/** The licence notice of each source that has facts in the main feeds. */
async function noticesOf(store: Store): Promise<Notice[]> {
  const used = await store.facts.distinct('source');
  return NOTICES.filter((notice) => used.includes(notice.source) && !PACKAGE_NOTICES.includes(notice));
}

/** The signature comes first, so that a reader can verify the rest as it streams past. */
async function publish(
  store: Store,
  kind: SnapshotKind,
  spool: Spool,
  { signature, details }: Signed,
  { signal, save }: HeldLease,
): Promise<SnapshotDetails> {
  const opening = Buffer.from(
    `{"algorithm":"Ed25519","key_id":"${details.key_id}","signature":"${signature}","manifest":`,
  );
  const closing = Buffer.from('}\n');
  const metadata = { ...details, unpacked_length: opening.length + spool.size() + closing.length };
  async function* envelope(): AsyncIterable<Buffer> {
    yield opening;
    yield* spool.read(READ_BYTES);
    // Throws if the lease was lost meanwhile, as its next holder may have swept the uploaded chunks.
    await save({});
    yield closing;
  }
  await pipeline(
    envelope,
    createGzip(GZIP),
    snapshotBucket(store.db, kind).openUploadStream('snapshot.json.gz', { metadata }),
    { signal },
  );
  return metadata;
}
