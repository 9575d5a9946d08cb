// One visit to the status page in Chromium. Each test goes on from where the one before it stopped.

import assert from 'node:assert/strict';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { parse, Sample } from '../../page/metrics.js';
import { PASSWORD, Server } from './server.js';

/** @typedef {import('playwright-core').Locator} Locator */

const server = new Server(mkdtempSync(join(tmpdir(), 'turms-page-')));
/** @type {import('playwright-core').Browser} */
let browser;
/** @type {import('playwright-core').Page} */
let page;
/** @type {string[]} */
const requested = [];
/** @type {string[]} */
const complaints = [];
/** Chromium logs each failed request as an error, so a test names those that it provokes. @type {RegExp[]} */
const provoked = [];

before(async () => {
  const candidates = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'chromium'));
  const executablePath = candidates.find(existsSync);
  assert.ok(executablePath, 'chromium is not on the PATH');
  await server.start();
  browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  page = await browser.newPage();
  page.on('request', (request) => requested.push(request.url()));
  page.on('websocket', (socket) => requested.push(socket.url()));
  page.on('pageerror', (error) => complaints.push(String(error)));
  page.on('console', (message) => {
    if (['error', 'warning'].includes(message.type())) complaints.push(`${message.text()} ${message.location().url}`);
  });
  await page.addInitScript(() => {
    addEventListener('securitypolicyviolation', (event) => console.error(`CSP: ${event.violatedDirective}`));
  });
});

afterEach(() => {
  const expected = provoked.splice(0);
  const unexpected = complaints.splice(0).filter((text) => !expected.some((pattern) => pattern.test(text)));
  assert.deepEqual(unexpected, []);
});

after(async () => {
  await browser?.close();
  await server.stop();
  rmSync(server.dataDir, { recursive: true });
});

/** Repeats a check until it passes. @param {() => Promise<void>} check */
async function eventually(check) {
  for (const deadline = Date.now() + 20_000; ; await sleep(100)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** @param {Locator} locator @param {RegExp} pattern */
const shows = (locator, pattern) => eventually(async () => assert.match(await locator.innerText(), pattern));
/** @param {string} name @param {Pick<Locator, 'getByRole'>} within */
const press = (name, within = page) => within.getByRole('button', { name, exact: true }).click();
/** @param {string} name */
const open = (name) => page.getByRole('link', { name, exact: true }).click();
/** @param {string} name */
const figure = (name) => page.locator(`.charts dt:text-is("${name}") + dd`).first();
const health = () => page.locator('#health');
const panes = () => ['First user', 'Second user'].map((name) => page.getByRole('region', { name }));

/** @param {Locator} pane @param {string} text */
async function send(pane, text) {
  await pane.getByRole('textbox', { name: 'Message' }).fill(text);
  await page.keyboard.press('Enter');
}

/** @param {Locator} from @param {Locator} to @param {string} text */
async function exchange(from, to, text) {
  await send(from, text);
  await eventually(async () => assert.equal(await to.locator('.received p').last().textContent(), text));
  assert.equal(await from.locator('.sent p').last().textContent(), text);
  await shows(from.locator('.sent small').last(), /^Answered in/);
  await shows(to.locator('.received small').last(), RegExp(`^From ${await from.getByLabel('User id').inputValue()}$`));
}

test('rates and quantiles come from the growth between two readings', () => {
  /** @param {number[]} counts */
  const reading = (...counts) =>
    parse(['1', '2', '+Inf'].map((bound, index) => `it_bucket{le="${bound}"} ${counts[index]}`).join('\n'));
  const sample = new Sample(reading(500, 580, 600), reading(500, 500, 500), 2);
  assert.equal(sample.rate('it_bucket', ['+Inf']), 50);
  assert.deepEqual([sample.quantile('it', 0.4), sample.quantile('it', 0.99)], [1.5, 2]);
  const restarted = new Sample(reading(1, 1, 1), reading(500, 500, 500), 1);
  assert.deepEqual([restarted.rate('it_bucket'), restarted.quantile('it', 0.5)], [NaN, NaN]);
  assert.equal(parse('cpu{thread="a b"} 1\ncpu{thread="a b"} 2').get('cpu')?.get('a b'), 3);
});

test('a wrong password is refused, and nothing is shown', async () => {
  provoked.push(/401.*metrics\/names/);
  const response = await page.goto(`${server.admin}/status/`);
  assert.match(response?.headers()['content-security-policy'] ?? '', /default-src 'self'/);
  await page.getByLabel('Password').fill('wrong');
  await press('Log in');
  await shows(page.getByRole('alert'), /password is wrong/);
  assert.equal(await page.locator('#app *').count(), 0);
  assert.equal(await page.evaluate(() => sessionStorage.length), 0);
  assert.ok(!requested.some((url) => url.includes('prometheus')));
});

test('after a login, every chart draws and follows real traffic', async () => {
  await page.getByLabel('Password').fill(PASSWORD);
  await page.keyboard.press('Enter');
  await shows(health(), /^Healthy/);
  for (const name of ['connections', 'users online', 'messages', 'requests']) await shows(figure(name), /^0$/);

  const load = server.load();
  for (const name of ['connections', 'users online']) await shows(figure(name), /^8$/);
  for (const name of ['messages', 'requests']) await shows(figure(name), /^([5-9]\d|1[0-2]\d)(\.\d)?$/);
  for (const name of ['p50', 'p99']) await shows(figure(name), /^[\d.]+ (µs|ms|s)$/);
  await shows(figure('resident'), /^[\d.]+ MiB$/);
  assert.equal(await load, 0);
  for (const name of ['connections', 'messages']) await shows(figure(name), /^0$/);

  assert.equal(await page.locator('.charts figure').count(), 8);
  for (const chart of await page.getByRole('figure').all()) {
    const title = await chart.getByRole('heading').innerText();
    const boxes = await chart
      .locator('.line')
      .evaluateAll((lines) => lines.map((line) => line.getBoundingClientRect().toJSON()));
    assert.ok(boxes.length && boxes.every((box) => box.width > 5), `${title} lacks a line`);
    if (/Sessions|Traffic/.test(title))
      assert.ok(boxes.filter((box) => box.height > 30).length >= 2, `${title} is flat`);
  }
});

test('every named thread is listed', () =>
  eventually(async () => {
    const text = await server.call('/metrics/prometheus');
    const names = new Set([...text.matchAll(/thread="(.*)"/g)].map((match) => match[1]));
    assert.ok(names.has('turms-worker-0') && names.has('turms-store'));
    assert.deepEqual(new Set(await page.locator('.threads h3').allInnerTexts()), names);
    for (const share of await page.locator('.threads dd').allInnerTexts()) assert.match(share, /^[\d.]+%$/);
  }));

test('an inactive node shows as unhealthy, with the reason', async () => {
  provoked.push(/503.*health/);
  const member = `/cluster/members?id=${JSON.parse(await server.call('/cluster/members')).data[0].key.nodeId}`;
  await server.call(member, 'PUT', { isActive: false });
  await shows(health(), /^Unhealthy the node is inactive$/);
  await server.call(member, 'PUT', { isActive: true });
  await shows(health(), /^Healthy/);
});

test('a hidden tab does not poll', async () => {
  /** @param {boolean} hidden */
  const hide = (hidden) =>
    page.evaluate((value) => void Object.defineProperty(document, 'hidden', { value, configurable: true }), hidden);
  await hide(true);
  await sleep(500);
  const count = requested.length;
  await sleep(2500);
  assert.equal(requested.length, count);
  await hide(false);
  await page.waitForRequest(/prometheus/);
});

test('the reference lists every operation, filters them and expands one', async () => {
  await open('Reference');
  const expected = Object.entries(JSON.parse(await server.call('/openapi/docs')).paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { summary }]) => `${method.toUpperCase()} ${path} ${summary}`),
  );
  assert.ok(expected.length > 100);
  const listed = async () =>
    (await page.locator('summary:visible').allInnerTexts()).map((it) => it.replace(/\s+/g, ' '));
  await eventually(async () => assert.deepEqual((await listed()).sort(), expected.sort()));

  await page.getByLabel('Filter').fill('PUT /cluster/members');
  assert.deepEqual(await listed(), ['PUT /cluster/members Changes a member']);
  await page.locator('summary:visible').press('Enter');
  await shows(
    page.locator('details[open]'),
    /CLUSTER_MEMBER_UPDATE.*Parameters\s+id required.*Body.*isActive\s+boolean/s,
  );
});

test('the panes exchange messages both ways, and markup stays text', async () => {
  await open('Chat');
  const [first, second] = panes();
  await first.getByLabel('User id').fill('1000000');
  await first.getByLabel('Password').fill('wrong');
  await press('Connect', first);
  await shows(first.getByRole('status'), /^Offline: login authentication failed \(2011\)$/);

  await press('Create two trial users');
  for (const pane of panes()) await shows(pane.getByRole('status'), /^Online/);
  assert.ok(BigInt(await first.getByLabel('User id').inputValue()) > Number.MAX_SAFE_INTEGER);
  for (const text of ['Grüße, 你好 🎉', '<img src=x onerror="document.title=1">', 'long '.repeat(60)]) {
    await exchange(first, second, text);
    await exchange(second, first, `re: ${text}`);
  }
  assert.equal(await page.locator('#chat img').count(), 0);
  assert.equal(await page.title(), 'Turms status');

  await send(first, 'x'.repeat(2000));
  await shows(first.locator('.sent small').last(), /^Failed: .+ \(\d{4}\)$/);
});

test('the page says when the server is gone, and carries on when it is back', async () => {
  provoked.push(/ERR_CONNECTION|ERR_EMPTY_RESPONSE|503.*health|WebSocket connection to/);
  await server.stop();
  await shows(health(), /^Unreachable/);
  await shows(panes()[0].getByRole('status'), /^Reconnecting/);
  await server.start();
  await shows(health(), /^Healthy/);
  for (const pane of panes()) await shows(pane.getByRole('status'), /^Online/);
  await exchange(panes()[0], panes()[1], 'back again');

  await open('Charts');
  await shows(figure('connections'), /^2$/);
  for (const line of await page.locator('.line').all()) {
    const { y, height } = await line.evaluate((/** @type {SVGPathElement} */ path) => {
      const { y, height } = path.getBBox();
      return { y, height };
    });
    assert.ok(y > -0.1 && y + height < 100.1, 'a line leaves its plot');
  }
});

test('the trial users can be deleted, even after a reload', async () => {
  await open('Chat');
  const ids = await Promise.all(panes().map((pane) => pane.getByLabel('User id').inputValue()));
  assert.equal(JSON.parse(await server.call(`/users?ids=${ids}`)).data.length, 2);
  await page.reload();
  await press('Delete the trial users');
  await shows(page.locator('#chat .bar p'), /are deleted/);
  assert.equal(await server.call(`/users?ids=${ids}`), '');
});

test('logging out forgets the password and ends the sessions', async () => {
  await press('Create two trial users');
  for (const pane of panes()) await shows(pane.getByRole('status'), /^Online/);
  await press('Log out');
  assert.equal(await page.locator('#app *').count(), 0);
  await eventually(async () => assert.match(await server.call('/metrics/prometheus'), /^turms_connections 0$/m));
  await page.reload();
  await page.getByLabel('Admin name').waitFor();
});

test('a link logs in, and its password leaves the address bar', async () => {
  await page.goto('about:blank');
  await page.goto(`${server.admin}/status/#password=${PASSWORD}`);
  await shows(health(), /^Healthy/);
  assert.equal(page.url(), `${server.admin}/status/`);
});

test('every view fits a phone', async () => {
  await page.setViewportSize({ width: 360, height: 700 });
  for (const view of ['Charts', 'Reference', 'Chat']) {
    await open(view);
    await page.getByRole('region', { name: view }).waitFor();
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), view);
  }
});

test('a changed password leads back to the login', async () => {
  provoked.push(/401.*prometheus/);
  await server.call('/admins?ids=0', 'PUT', { password: 'another' });
  await shows(page.getByRole('alert'), /password is wrong/);
  assert.equal(await page.locator('#app *').count(), 0);
});

test('no request left the origin but the WebSocket', () => {
  assert.deepEqual(new Set(requested.map((url) => new URL(url).origin)), new Set([server.admin, server.ws]));
});
