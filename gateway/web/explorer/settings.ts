import { z } from 'zod';
import { readEnvironment, type Settings, wholeNumber } from '../../../shared/server/process/settings.ts';

const environment = z.object({
  THREATSEAL_EXPLORER: z.enum(['public', 'members', 'off'], 'must be public, members or off').default('members'),
  THREATSEAL_EXPLORER_PER_MINUTE: wholeNumber(1, 999_999).default(120),
});

export interface ExplorerSettings {
  audience: 'public' | 'members' | 'off';
  /** Pages for one address, account or key. */
  perMinute: number;
}

export function readExplorerSettings(settings: Settings): ExplorerSettings {
  const values = readEnvironment(environment, settings.environment);
  return { audience: values.THREATSEAL_EXPLORER, perMinute: values.THREATSEAL_EXPLORER_PER_MINUTE };
}
