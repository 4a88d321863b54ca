export type { Change, Changes, Records, SnapshotRecord, SnapshotSummary } from '../shared/contract/changes.ts';
export type { Envelope, List, Manifest } from '../shared/contract/envelope.ts';
export { type Client, createClient } from './client.ts';
export { ClientError, type ClientErrorCode } from './errors.ts';
export { fileKeyStore } from './file-key-store.ts';
export type { ClientOptions } from './options.ts';
export type { KeyStore } from './trust.ts';
export type { Arguments, Data } from './types.ts';
