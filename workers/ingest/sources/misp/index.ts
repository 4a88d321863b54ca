import type { Source } from '../../source.ts';

export const misp: Source = {
  name: 'misp',
  notice: { licence: '', text: '', url: '' },
  accepts: () => false,
  async *parse() {},
};
