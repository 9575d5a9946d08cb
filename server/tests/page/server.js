import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

const BINARY = process.env.TURMS_SERVER ?? 'target/debug/turms-server';
/** The server would take any variable named `TURMS_*` for a setting. */
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('TURMS_')));
/** It has what Basic authorization or a URL could garble. */
export const PASSWORD = 'se+c&r:et';

/** A real server on loopback. It takes free ports, and the same ones when it is started again. */
export class Server {
  tcp = '';
  ws = '';
  admin = '';
  /** @type {import('node:child_process').ChildProcess | undefined} */
  #process;

  /** @param {string} dataDir */
  constructor(dataDir) {
    this.dataDir = dataDir;
  }

  async start() {
    const listeners = { 'gateway.tcp': this.tcp, 'gateway.websocket': this.ws, 'service.admin-api.http': this.admin };
    const settings = Object.entries(listeners)
      .flatMap(([name, url]) => [`${name}.host=127.0.0.1`, `${name}.port=${url ? new URL(url).port : 0}`])
      .concat(`security.password.initial-root-password=${PASSWORD}`)
      .flatMap((setting) => ['--set', `turms.${setting}`]);
    const child = spawn(BINARY, ['--data-dir', this.dataDir, ...settings], {
      env,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    await once(child, 'spawn');
    this.#process = child;
    for await (const line of createInterface(child.stdout)) {
      const [url = '', scheme] = line.match(/(tcp|ws|http):\/\/\S+/) ?? [];
      if (scheme === 'tcp' || scheme === 'ws') this[scheme] = url;
      if (line.startsWith('Admin API')) {
        this.admin = url;
        return;
      }
    }
    assert.fail('the server ended before it printed its addresses');
  }

  async stop() {
    if (this.#process?.kill()) await once(this.#process, 'exit');
  }

  /** @param {string} path @param {string} [method] @param {object} [body] */
  async call(path, method, body) {
    const authorization = `Basic ${Buffer.from(`turms:${PASSWORD}`).toString('base64')}`;
    const response = await fetch(this.admin + path, { method, body: JSON.stringify(body), headers: { authorization } });
    const text = await response.text();
    assert.ok(response.ok, text);
    return text;
  }

  /** Has eight users write to each other for a few seconds. Resolves to the exit code. */
  async load() {
    const options = { server: this.tcp, admin: this.admin, 'admin-password': PASSWORD, users: 8, rate: 10, seconds: 6 };
    const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
    return (await once(spawn(BINARY, ['load', ...flags], { env, stdio: 'ignore' }), 'exit'))[0];
  }
}
