import type { Source } from '../../source.ts';

export const kvkk: Source = {
  name: 'kvkk',
  notice: { licence: '', text: '', url: '' },
  accepts: () => false,
  async *parse() {},
};
