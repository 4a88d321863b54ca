import type { Source } from '../../source.ts';

export const news: Source = {
  name: 'news',
  notice: { licence: '', text: '', url: '' },
  accepts: () => false,
  async *parse() {},
};
