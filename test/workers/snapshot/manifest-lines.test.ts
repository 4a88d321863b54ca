import { expect, it } from 'vitest';
import { canonical } from '../../../shared/envelope/canonical.ts';
import { manifestLines } from '../../../workers/snapshot/manifest-lines.ts';

it('keeps every record whole, whatever its size and letters', async () => {
  const texts = ['a', 'ş', '語', '🔒'].flatMap((letter) => [1, 300_000, 1, 1_200_000].map((n) => letter.repeat(n)));
  async function* records() {
    for (const text of texts) yield canonical({ text });
  }
  const summary = { counts: {}, cursor: 'c', notices: [] };
  const blocks: Buffer[] = [];
  for await (const block of manifestLines({ summary, generatedAt: 'now', keyId: 'k', query: {} }, records()))
    blocks.push(block);
  const manifest = Buffer.concat(blocks).toString();
  expect(manifest.split('\n')).toHaveLength(texts.length + 2);
  expect(JSON.parse(manifest).data.records).toEqual(texts.map((text) => ({ text })));
});
