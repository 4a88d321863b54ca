import type { AdvisoryFact } from '../../../catalogue/advisories/fact.ts';
import type { Source } from '../../source.ts';
import { parseAdvisories } from './parse.ts';

export const cisaAdvisories: Source<AdvisoryFact> = {
  name: 'cisa-advisories',
  notice: {
    licence: 'US government work, TLP:CLEAR',
    text: 'Threat advisories come from the Cybersecurity and Infrastructure Security Agency (CISA) and its co-authors.',
    url: 'https://www.cisa.gov/news-events/cybersecurity-advisories',
  },
  accepts: (path) => /\.(?:xml|rss)$/i.test(path),
  parse: parseAdvisories,
};
