import { refuse } from '../../shared/errors.ts';
import { quote } from '../inventory/reading.ts';
import { subjectOf, writeInFull } from './message.ts';
import type { Message } from './state.ts';
import type { MailSettings } from './types.ts';

const TIMEOUT_MS = 30_000;

/** The message never quotes the server's address, which may hold a password. */
export function checkMailSettings({ to, smtpUrl }: MailSettings): void {
  if (!URL.canParse(smtpUrl) || !/^smtps?:\/\/[^/]/i.test(smtpUrl))
    refuse('The SMTP server must be an address such as smtps://user:password@mail.example.com.');
  const bad = to.length === 0 ? '' : to.find((address) => !/^[^\s@<>,]+@[^\s@<>,]+$/.test(address));
  if (bad !== undefined) refuse(`${quote(bad)} is not an e-mail address such as security@example.com.`);
}

/** Sends plain text to the recipients who lack the message, and notes in it those who took it. */
export async function mailMessage({ to, smtpUrl, from = to[0] }: MailSettings, message: Message): Promise<void> {
  const recipients = to.filter((address) => !message.mailed.includes(address));
  if (recipients.length === 0) return;
  const { createTransport } = await import('nodemailer');
  const timeouts = { connectionTimeout: TIMEOUT_MS, greetingTimeout: TIMEOUT_MS, socketTimeout: TIMEOUT_MS };
  const { rejected } = await createTransport({ url: smtpUrl, ...timeouts }).sendMail({
    from,
    to: recipients,
    subject: subjectOf(message),
    text: writeInFull(message),
    messageId: `<${message.id}@threatseal.invalid>`,
    headers: { 'Auto-Submitted': 'auto-generated' },
  });
  const refused = rejected.map((address) => String(address).toLowerCase());
  message.mailed.push(...recipients.filter((address) => !refused.includes(address.toLowerCase())));
  if (refused.length > 0) throw new Error(`the server refused ${refused.join(', ')}`);
}
