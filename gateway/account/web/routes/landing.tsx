import type { ReadOverview } from '../../model/overview.ts';
import type { AccountSettings } from '../../settings.ts';
import { show } from '../respond.tsx';
import { LandingPage } from '../views/landing.tsx';
import type { Pages } from '../visit.ts';
import { canSignUp } from './entry.tsx';

export function routeLanding(pages: Pages, readOverview: ReadOverview, settings: AccountSettings): void {
  pages.get('/', async (visit) => {
    const [overview, isOpen] = await Promise.all([readOverview(visit.var.cluster), canSignUp(visit, settings)]);
    return show(visit, <LandingPage {...overview} isOpen={isOpen} />);
  });
}
