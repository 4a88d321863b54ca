import type { Source } from '../../source.ts';

export const ransomlook: Source = {
  name: 'ransomlook',
  notice: { licence: '', text: '', url: '' },
  accepts: () => false,
  async *parse() {},
};
