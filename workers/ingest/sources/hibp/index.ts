import type { Source } from '../../source.ts';

export const hibp: Source = {
  name: 'hibp',
  notice: { licence: '', text: '', url: '' },
  accepts: () => false,
  async *parse() {},
};
