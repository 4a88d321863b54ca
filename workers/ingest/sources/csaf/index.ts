import type { Source } from '../../source.ts';

export const csaf: Source = {
  name: 'csaf',
  notice: { licence: '', text: '', url: '' },
  accepts: () => false,
  async *parse() {},
};
