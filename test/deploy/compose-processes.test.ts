import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../client/index.ts';
import { hasCompose, NO_COMPOSE } from './compose-file.ts';
import { startDatabases } from './compose-processes.ts';

const KEV = fileURLToPath(new URL('../fixtures/kev/catalogue.json', import.meta.url));

async function reportOf(command: Promise<{ status: number | null; stdout: string; stderr: string }>) {
  const { status, stdout, stderr } = await command;
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

test("the Compose file's services, run as processes, turn healthy, sign with one key and drain", async ({ skip }) => {
  skip(!hasCompose, NO_COMPOSE);
  const folder = mkdtempSync(join(tmpdir(), 'threatseal-cluster-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const createContainer = await startDatabases(folder, 'THREATSEAL_SOURCES_OFF=all');
  const gateway = await createContainer('gateway');
  const ingest = await createContainer('ingest-worker');
  const snapshot = await createContainer('snapshot-worker');
  const workers = [
    await createContainer('query-worker', 1),
    await createContainer('query-worker', 2),
    ingest,
    snapshot,
  ];

  expect(await gateway.health()).toBe(1);
  const running = [...(await Promise.all(workers.map((worker) => worker.start()))), await gateway.start()];
  for (const container of [...workers, gateway]) await expect.poll(container.health, { timeout: 20_000 }).toBe(0);

  const { key } = await reportOf(gateway.exec('keys', 'create', '--kind', 'organisation', '--json'));
  const client = createClient({ url: `http://127.0.0.1:${gateway.env.PORT}`, apiKey: key });
  expect((await client.listCves()).total).toBe(0);

  const { added } = await reportOf(ingest.exec('import', 'kev', KEV, '--json'));
  await reportOf(snapshot.exec('snapshot', '--json'));
  const records: unknown[] = [];
  await client.getSnapshot({ onRecord: (record) => void records.push(record) });
  expect(added).toBeGreaterThan(0);
  expect(records).toHaveLength(added);
  expect((await client.listCves()).total).toBe(added);

  const rotation = await reportOf(snapshot.exec('signing-key', 'rotate', '--json'));
  expect((await client.getEnvelope('listCves')).manifest.key_id).toBe(rotation.key_id);

  const keyFiles = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => path.includes('.pem'));
  expect(keyFiles).toEqual([join('signing-key', 'signing-key.pem')]);

  for (const { child } of running) child.kill('SIGTERM');
  for (const { ended } of running) expect((await ended).status).toBe(0);
}, 180_000);
