import { type Browser, chromium } from 'playwright-core';
import { describe } from 'vitest';
import which from 'which';

const executablePath =
  process.env.THREATSEAL_TEST_CHROMIUM ||
  ['chromium', 'chromium-browser', 'google-chrome'].map((name) => which.sync(name, { nothrow: true })).find(Boolean);

const MISSING = 'there is no Chromium on PATH, and THREATSEAL_TEST_CHROMIUM does not name one';

/** Chromium calls its maker by itself. The last two flags leave it no way to any host but loopback. */
const OFFLINE_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-domain-reliability',
  '--disable-sync',
  '--no-pings',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
];

export function launchBrowser(): Promise<Browser> {
  if (!executablePath) throw new Error(`Cannot start a browser: ${MISSING}.`);
  return chromium.launch({ executablePath, args: OFFLINE_FLAGS });
}

/** In CI a missing browser fails the tests; elsewhere they say that they skip. */
export function describeInBrowser(title: string, body: () => void) {
  if (executablePath || process.env.CI) return describe(title, body);
  process.stderr.write(`Skipping "${title}": ${MISSING}.\n`);
  return describe(title, (test) => test.skip('needs Chromium', () => {}));
}

/** A page in a profile of its own, with a log of its errors and of the addresses that it asks for. */
export async function openPage(browser: Browser, viewport = { width: 1280, height: 900 }) {
  const page = await browser.newPage({ viewport });
  const errors: string[] = [];
  const requests: string[] = [];
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('request', (request) => requests.push(request.url()));
  return { page, errors, requests };
}
