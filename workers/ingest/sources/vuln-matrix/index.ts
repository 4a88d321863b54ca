import type { Source } from '../../source.ts';

export const vulnMatrix: Source = {
  name: 'vuln-matrix',
  notice: { licence: '', text: '', url: '' },
  accepts: () => false,
  async *parse() {},
};
