import { unescape as unescapePart } from 'node:querystring';
import { refuse } from '../../shared/errors.ts';
import { shorten } from '../../shared/text.ts';
import { isDigest, subjectOf, writeBrief } from './message.ts';
import type { Message } from './state.ts';

const TIMEOUT_MS = 30_000;
const TOO_LARGE = 413;
/** Mattermost splits a post at 16,383 characters, which would end the code block. Teams takes 28 KB in all. */
const MAX_TEXT = 10_000;
const TEAMS = /\.(?:webhook\.office\.com|logic\.azure\.(?:com|us)|api\.powerplatform\.com)$/;
/** Slack reads `<…>` even in a code block, and the chats have no escape in common, so look-alikes stand in. */
const LOOK_ALIKES: Record<string, string> = { '<': '‹', '>': '›', '`': "'", '@': '＠', '](': '] (' };

/** The message never quotes the address, which is a secret. */
export function readWebhook(address: string): URL {
  const url = URL.canParse(address) ? new URL(address) : null;
  return url && /^https?:$/.test(url.protocol)
    ? url
    : refuse('The webhook must be an address that begins with https:// or http://.');
}

export async function postMessage(url: URL, message: Message): Promise<void> {
  const payload = payloadFor(url, message);
  let status = await post(url, payload, message.id);
  // A receiver that refuses the whole list would refuse it on every run.
  if (status === TOO_LARGE)
    status = await post(url, { ...payload, alerts: [], alerts_left_out: message.alerts.length }, message.id);
  if (status >= 300) throw new Error(`it answered with status ${status}`);
}

export function payloadFor(url: URL, message: Message): object {
  const subject = subjectOf(message);
  const body = shorten(writeBrief(message).join('\n\n'), MAX_TEXT);
  if (TEAMS.test(url.hostname)) return adaptiveCard(subject, body);
  const { id, alerts, summary } = message;
  const text = `${subject}\n\`\`\`\n${body.replace(/[<>`@]|\]\(/g, (sign) => LOOK_ALIKES[sign] ?? '')}\n\`\`\``;
  return { text, unfurl_links: false, id, digest: isDigest(message), summary, alerts };
}

/** A Teams workflow shows only cards, and its `type` is one that Mattermost refuses. A TextRun is never read as Markdown. */
function adaptiveCard(subject: string, body: string): object {
  const lines = body
    .split('\n')
    .filter(Boolean)
    .map((text) => ({
      type: 'RichTextBlock',
      spacing: text.startsWith(' ') ? 'none' : 'default',
      inlines: [{ type: 'TextRun', text: text.trim() }],
    }));
  const title = { type: 'TextBlock', text: subject, weight: 'bolder', wrap: true };
  const content = { type: 'AdaptiveCard', version: '1.2', body: [title, ...lines] };
  return { type: 'message', attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', content }] };
}

/** A redirect is a failure: following it would turn the post into a GET, or hand the alerts to another host. */
async function post(url: URL, payload: object, id: string): Promise<number> {
  const headers = new Headers({ 'content-type': 'application/json', 'x-threatseal-message': id });
  if (url.username || url.password)
    headers.set(
      'authorization',
      `Basic ${Buffer.from(unescapePart(`${url.username}:${url.password}`)).toString('base64')}`,
    );
  const response = await fetch(url.origin + url.pathname + url.search, {
    method: 'POST',
    headers,
    body: JSON.stringify(payload),
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error: Error) => Promise.reject(error.cause ?? error));
  await response.body?.cancel();
  return response.status;
}
