import { AxeBuilder } from '@axe-core/playwright';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { openIdentity } from '../../../../gateway/accounts/auth.ts';
import { createResetLink } from '../../../../gateway/accounts/passwords.ts';
import { openStore } from '../../../../gateway/accounts/store.ts';
import { describeInBrowser, launchBrowser } from '../../../support/browser.ts';
import { cveRecord } from '../../../support/upstream-records.ts';
import { admit, type Centre, KEY, PASSWORD, PATIENCE, signedUp, startCentre, statusWith } from './visitor.ts';

const MARKUP = '<img src=x onerror=alert(1)> & "Co"';
const SLOW_MACHINE_MS = 300_000;

describeInBrowser('the account centre in Chromium', () => {
  let centre: Centre;
  let browser: Browser;

  beforeAll(async () => {
    [centre, browser] = await Promise.all([startCentre(), launchBrowser()]);
    await centre.importContent('cvelist', cveRecord('CVE-2024-1000'));
  });
  afterAll(() => Promise.all([browser.close(), centre.stop()]));

  async function open(options = {}) {
    const context = await browser.newContext({ baseURL: centre.origin, ...options });
    onTestFinished(() => context.close());
    context.setDefaultTimeout(SLOW_MACHINE_MS);
    const page = await context.newPage();
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on('request', (request) => request.url().startsWith(centre.origin) || faults.push(request.url()));
    return { page, faults };
  }

  async function follow(page: Page, role: 'link' | 'button', name: string) {
    await Promise.all([page.waitForEvent('load'), page.getByRole(role, { name, exact: true }).click()]);
  }

  async function signUp(page: Page, email: string) {
    await page.getByLabel('E-mail address').fill(email);
    await page.getByLabel('Password').fill(PASSWORD);
    await Promise.all([page.waitForEvent('load'), page.keyboard.press('Enter')]);
  }

  async function createKey(page: Page, name: string) {
    await page.getByLabel('Name').fill(name);
    await follow(page, 'button', 'Create key');
    return page.locator('#secret').innerText();
  }

  async function revoke(page: Page, name: string, key: string) {
    await follow(page, 'link', `Revoke ${name}`);
    expect(await statusWith(centre, key)).toBe(200);
    await follow(page, 'button', 'Revoke key');
    await expect.poll(() => statusWith(centre, key), PATIENCE).toBe(403);
  }

  const figures = (page: Page) => page.locator('.key dd').allInnerTexts();

  it('goes from the landing page to a signed answer, counts the use, and revokes the key', {
    timeout: SLOW_MACHINE_MS,
  }, async () => {
    const { page, faults } = await open({ permissions: ['clipboard-read', 'clipboard-write'] });
    await page.goto('/');
    const landing = await page.locator('main').innerText();
    expect(landing).toMatch(/Vulnerabilities\s+1\s+Updated/);
    expect(landing).toContain('Terms:');
    await follow(page, 'link', 'Get a free key');
    await signUp(page, 'ada@example.com');
    const key = await createKey(page, MARKUP);
    await page.getByRole('button', { name: 'Copy API key' }).click();
    await expect.poll(() => page.evaluate('navigator.clipboard.readText()'), PATIENCE).toBe(key);
    expect(JSON.parse(await page.locator('#mcp').innerText()).mcpServers.threatseal).toMatchObject({
      url: `${centre.url}/mcp`,
      headers: { 'x-api-key': key },
    });

    const [, sent, url] = /^curl -H 'x-api-key: (.*)' '(.*)'$/.exec(await page.locator('#curl').innerText())!;
    const answer: any = await (await fetch(url!, { headers: { 'x-api-key': sent! } })).json();
    expect(answer).toMatchObject({ signature: expect.any(String), manifest: { kind: 'cve_list' } });
    expect(landing).toContain(answer.manifest.key_id);

    await page.reload();
    expect(await page.content()).not.toMatch(KEY);
    expect(await page.locator('.key h3').allInnerTexts()).toEqual([MARKUP]);
    expect(await figures(page)).toEqual(['1', '2,000', '60', expect.stringMatching(/now|ago/)]);
    await revoke(page, MARKUP, key);
    expect(faults).toEqual([]);
  });

  it('does the same for an organisation and invites a member, on a phone without JavaScript', {
    timeout: SLOW_MACHINE_MS,
  }, async () => {
    const phone = { javaScriptEnabled: false, viewport: { width: 375, height: 700 } };
    const { page } = await open(phone);
    await page.goto('/account/sign-up');
    await signUp(page, 'grace@example.com');
    await follow(page, 'link', 'Organisations');
    await page.getByLabel('Name').fill('Acme');
    await follow(page, 'button', 'Create organisation');
    await follow(page, 'button', 'Create invitation link');
    const link = await page.locator('#link').innerText();
    await follow(page, 'link', 'API keys');
    await page.getByRole('radio', { name: 'Acme' }).check();
    const key = await createKey(page, 'Scanner');
    const { status, headers } = await centre.get('/intel/cves', { 'x-api-key': key });
    expect([status, headers.get('x-quota-limit')]).toEqual([200, '10000']);
    await follow(page, 'link', 'I have saved it');
    expect(await figures(page)).toEqual(['1', '10,000', '300', expect.stringMatching(/now|ago/)]);
    await revoke(page, 'Scanner', key);

    const { page: guest } = await open(phone);
    await guest.goto(link);
    await follow(guest, 'link', 'Create an account');
    await signUp(guest, 'linus@example.com');
    await follow(guest, 'button', 'Join');
    expect(await guest.locator('main').innerText()).toMatch(/grace@example.com.*linus@example.com/s);
  });

  it('has no page with an accessibility fault, light or dark, or too wide for a phone', {
    timeout: SLOW_MACHINE_MS,
  }, async () => {
    const owner = await signedUp(centre.origin);
    const { id, path } = await owner.createOrganisation('W'.repeat(60));
    await admit(owner, path, await signedUp(centre.origin));
    const [key, spent] = [await owner.createKey({ name: 'W'.repeat(60) }), await owner.createKey({ owner: id })];
    await statusWith(centre, spent.secret);
    await owner.post(spent.revoke);
    const store = await openStore(await centre.context.database());
    const account = (await store.accounts.findOne({ email: owner.email }))!;
    const resetLink = await createResetLink(await openIdentity(store), account, centre.origin);
    const { page } = await open({ viewport: { width: 360, height: 700 } });

    async function audit(address?: string) {
      if (address) await page.goto(address);
      const axe = () => new AxeBuilder({ page }).setLegacyMode();
      await page.emulateMedia({ colorScheme: 'light' });
      const light = await axe().analyze();
      await page.emulateMedia({ colorScheme: 'dark' });
      const dark = await axe().withRules('color-contrast').analyze();
      const found = [...light.violations, ...dark.violations].map(({ id, nodes }) => `${id}: ${nodes[0]!.html}`);
      expect.soft(found, page.url()).toEqual([]);
      expect.soft(await page.evaluate('document.documentElement.scrollWidth'), page.url()).toBeLessThanOrEqual(360);
      const headerHeight = await page.evaluate('document.querySelector(".top").offsetHeight');
      expect.soft(headerHeight, `${page.url()} has its header on one line`).toBeLessThan(60);
    }

    for (const address of ['/', '/account/sign-up', '/account/forgot', resetLink, '/account/nothing'])
      await audit(address);
    await audit('/account/sign-in?done=reset');
    await page.context().addCookies([...owner.cookies].map(([name, value]) => ({ name, value, url: centre.origin })));
    const join = `/account/join?token=${await owner.invite(path)}`;
    for (const address of [
      '/account/settings',
      '/account/settings/delete',
      '/account/organisations',
      join,
      key.revoke,
      key.revoke.replace('revoke', 'replace'),
      path,
    ])
      await audit(address);
    await follow(page, 'button', 'Create invitation link');
    await audit();
    await page.goto('/account/keys');
    await page.getByLabel('Name').fill(' ');
    await follow(page, 'button', 'Create key');
    await audit();
    await createKey(page, 'Audited');
    await audit();
  });
});
