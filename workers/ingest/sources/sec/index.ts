import type { Source } from '../../source.ts';

export const sec: Source = {
  name: 'sec',
  notice: { licence: '', text: '', url: '' },
  accepts: () => false,
  async *parse() {},
};
