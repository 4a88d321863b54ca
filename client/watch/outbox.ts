import { messageOf, ThreatsealError } from '../../shared/errors.ts';
import { counted } from '../../shared/text.ts';
import { checkMailSettings, mailMessage } from './mail.ts';
import type { Message } from './state.ts';
import type { WatchOptions, WatchResult } from './types.ts';
import { postMessage, readWebhook } from './webhook.ts';

type Kind = Message['pending'][number];

export interface Channel {
  kind: Exclude<Kind, 'output'>;
  send(message: Message): Promise<void>;
}

const NAMES: Record<Kind, string> = { output: 'the output', webhook: 'the webhook', email: 'the mail server' };

/** Refuses bad settings before there is anything to send. */
export function openChannels({ webhook, email }: WatchOptions): Channel[] {
  const channels: Channel[] = [];
  if (webhook !== undefined) {
    const url = readWebhook(webhook);
    channels.push({ kind: 'webhook', send: (message) => postMessage(url, message) });
  }
  if (email) {
    checkMailSettings(email);
    channels.push({ kind: 'email', send: (message) => mailMessage(email, message) });
  }
  return channels;
}

/** Sends each channel its pending messages, oldest first. `save` follows every delivery, so a kill repeats at most one. */
export async function deliver(
  outbox: Message[],
  channels: Channel[],
  onReport: WatchOptions['onReport'],
  save: (undelivered: Message[]) => void,
): Promise<WatchResult> {
  const failures: Error[] = [];
  const pendingFor = (kind: Kind): Message[] => outbox.filter(({ pending }) => pending.includes(kind));
  async function attempt(kind: Kind, messages: Message[], send: () => void | Promise<void>): Promise<void> {
    try {
      await send();
      for (const message of messages) message.pending = message.pending.filter((other) => other !== kind);
    } catch (cause) {
      const text = `Cannot deliver to ${NAMES[kind]}: ${messageOf(cause).replace(/\.$/, '')}. The next run sends it again.`;
      failures.push(new ThreatsealError('service_failed', text, { cause }));
    }
    if (messages.length > 0) save(outbox.filter(({ pending }) => pending.length > 0));
  }

  const unseen = pendingFor('output');
  const report = {
    alerts: unseen.flatMap(({ alerts }) => alerts),
    summary: unseen.find(({ summary }) => summary)?.summary ?? null,
  };
  await attempt('output', unseen, () => onReport?.(report));
  for (const { kind, send } of channels) {
    for (const message of pendingFor(kind)) {
      const mailed = message.mailed.length;
      await attempt(kind, [message], () => send(message));
      // A channel that is down keeps its order. One refused recipient must not hold up the others.
      if (message.pending.includes(kind) && !(kind === 'email' && mailed + message.mailed.length > 0)) break;
    }
  }
  const warnings = (['webhook', 'email'] as const)
    .filter((kind) => pendingFor(kind).length > 0 && !channels.some((channel) => channel.kind === kind))
    .map((kind) => `${counted(pendingFor(kind).length, 'message waits', 'messages wait')} for a run with --${kind}.`);
  return { ...report, warnings, failures };
}
