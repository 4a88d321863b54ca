import type { Source } from '../../source.ts';

export const ransomwareLive: Source = {
  name: 'ransomware-live',
  notice: { licence: '', text: '', url: '' },
  accepts: () => false,
  async *parse() {},
};
