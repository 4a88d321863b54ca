import { z } from 'zod';
import { readEnvironment, type Settings, wholeNumber } from '../../shared/server/process/settings.ts';

const cap = wholeNumber(0, 1000);

const environment = z
  .object({
    THREATSEAL_SIGN_UP: z.enum(['open', 'closed'], 'must be open or closed').default('open'),
    THREATSEAL_KEYS_PER_ACCOUNT: cap.default(3),
    THREATSEAL_KEYS_PER_ORGANISATION: cap.default(3),
    THREATSEAL_ORGANISATIONS_PER_ACCOUNT: cap.default(1),
    THREATSEAL_PUBLIC_URL: z.string().optional(),
    THREATSEAL_SMTP_URL: z
      .url({ protocol: /^smtps?$/, hostname: /./, error: 'must be an address such as smtps://user:password@host' })
      .optional(),
    THREATSEAL_MAIL_FROM: z
      .string()
      .regex(/^([^\s<>@]+@[^\s<>@]+|[^<>\r\n]*<[^\s<>@]+@[^\s<>@]+>)$/, 'must be an e-mail address')
      .optional(),
  })
  .superRefine((values, check) => {
    // Links in e-mails need the public URL, because a caller can forge the Host header.
    for (const name of ['THREATSEAL_MAIL_FROM', 'THREATSEAL_PUBLIC_URL'] as const) {
      if (values.THREATSEAL_SMTP_URL && !values[name])
        check.addIssue({ code: 'custom', path: [name], message: 'is needed with THREATSEAL_SMTP_URL' });
    }
  });

export interface Caps {
  keysPerAccount: number;
  keysPerOrganisation: number;
  organisationsPerAccount: number;
}

export interface MailSettings {
  url: string;
  from: string;
  /** Where the links in an e-mail lead. */
  origin: string;
}

export interface AccountSettings {
  isSignUpClosed: boolean;
  caps: Caps;
  mail: MailSettings | null;
}

export function readAccountSettings(settings: Settings): AccountSettings {
  const values = readEnvironment(environment, settings.environment);
  const { THREATSEAL_SMTP_URL: url, THREATSEAL_MAIL_FROM: from } = values;
  return {
    isSignUpClosed: values.THREATSEAL_SIGN_UP === 'closed',
    caps: {
      keysPerAccount: values.THREATSEAL_KEYS_PER_ACCOUNT,
      keysPerOrganisation: values.THREATSEAL_KEYS_PER_ORGANISATION,
      organisationsPerAccount: values.THREATSEAL_ORGANISATIONS_PER_ACCOUNT,
    },
    mail: url && from && settings.publicUrl ? { url, from, origin: settings.publicUrl } : null,
  };
}
