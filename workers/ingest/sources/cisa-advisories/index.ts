import type { Source } from '../../source.ts';

export const cisaAdvisories: Source = {
  name: 'cisa-advisories',
  notice: { licence: '', text: '', url: '' },
  accepts: () => false,
  async *parse() {},
};
