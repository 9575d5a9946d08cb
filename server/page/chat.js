import * as api from './api.js';
import { control, copy, find, make, onSubmit, reasonOf, sleep } from './dom.js';
import { gatewayAddress, Session } from './session.js';

/** The trial users' ids are kept there, so that they can still be deleted after a reload. */
const KEY = 'turms-trial-users';
const MAX_MESSAGES = 200;
/** The statuses and the code of a server that is going away or is unhealthy. */
const PASSING = [201, 202, 1201];

/** @param {string} text */
function parseId(text) {
  if (/^-?\d+$/.test(text) && BigInt.asIntN(64, BigInt(text)) === BigInt(text)) return BigInt(text);
  throw new Error(text ? `${text} is not a user id` : 'the other pane has no user id');
}

class Pane {
  element = find(copy('#pane'), 'section');
  id = control(this.element, '.id');
  password = control(this.element, '[type=password]');
  /** @type {Session | undefined} */
  session;
  /** Replaced to tell a running `connect` that it is no longer wanted. @type {object | undefined} */
  attempt;

  /** @param {string} name @param {() => Pane} other */
  constructor(name, other) {
    this.element.setAttribute('aria-label', name);
    onSubmit(find(this.element, '.account'), () => (this.attempt ? this.disconnect() : this.connect()));
    const draft = control(this.element, '.compose input');
    onSubmit(find(this.element, '.compose'), async () => {
      const [text, start] = [draft.value, performance.now()];
      const note = this.show('sent', text, 'Sending');
      draft.value = '';
      try {
        await this.session?.send(parseId(other().id.value), text);
        note.textContent = `Answered in ${(performance.now() - start).toFixed(1)} ms`;
      } catch (error) {
        Object.assign(note, { className: 'bad', textContent: `Failed: ${reasonOf(error)}` });
      }
    });
  }

  async connect() {
    this.disconnect();
    const attempt = {};
    this.attempt = attempt;
    this.setState('', 'Connecting');
    let wasOnline = false;
    while (this.attempt === attempt) {
      try {
        const [id, address] = [parseId(this.id.value), await gatewayAddress()];
        if (this.attempt !== attempt) return;
        const session = new Session(address, (sender, text) => this.show('received', text, `From ${sender}`));
        this.session = session;
        await session.logIn(id, this.password.value);
        if (this.attempt !== attempt) return;
        wasOnline = true;
        this.setState('good', `Online at ${address}`);
        throw await session.closed;
      } catch (error) {
        if (this.attempt !== attempt) return;
        const isFinal = !wasOnline || (error instanceof api.Refusal && !PASSING.includes(error.code));
        if (isFinal) return this.disconnect(reasonOf(error));
        this.session?.close();
        this.setState('bad', `Reconnecting: ${reasonOf(error)}`);
        await sleep(2000);
      }
    }
  }

  disconnect(reason = '') {
    this.session?.close();
    this.attempt = this.session = undefined;
    this.setState(reason && 'bad', reason ? `Offline: ${reason}` : 'Offline');
  }

  /** @param {string} mood @param {string} textContent */
  setState(mood, textContent) {
    Object.assign(find(this.element, '.state'), { className: `state ${mood}`, textContent });
    find(this.element, '.account button').textContent = this.attempt ? 'Disconnect' : 'Connect';
    this.id.readOnly = this.password.readOnly = Boolean(this.attempt);
    control(this.element, 'fieldset').disabled = mood !== 'good';
  }

  /** @param {string} kind @param {string} text @param {string} remark */
  show(kind, text, remark) {
    const [log, note] = [find(this.element, '.log'), make('small', '', remark)];
    log.append(make('div', kind, make('p', '', text), note));
    if (log.childElementCount > MAX_MESSAGES) log.firstElementChild?.remove();
    log.scrollTop = log.scrollHeight;
    return note;
  }
}

/** @param {HTMLElement} root @param {AbortSignal} ended */
export function showChat(root, ended) {
  /** @type {Pane[]} */
  const panes = ['First user', 'Second user'].map((name, index) => new Pane(name, () => panes[1 - index]));
  find(root, '.panes').append(...panes.map((pane) => pane.element));
  ended.onabort = () => panes.map((pane) => pane.disconnect());

  const [create, remove] = [control(root, '.create'), control(root, '.delete')];
  /** @returns {string[]} */
  const trialIds = () => JSON.parse(sessionStorage.getItem(KEY) ?? '[]');
  const settle = () => {
    create.disabled = remove.disabled = false;
    remove.hidden = !trialIds().length;
  };
  /** @param {() => Promise<string>} action */
  const reporting = (action) => async () => {
    create.disabled = remove.disabled = true;
    find(root, '.bar p').textContent = await action().catch((error) => `Failed: ${reasonOf(error)}`);
    settle();
  };
  settle();

  create.onclick = reporting(async () => {
    for (const pane of panes) {
      const password = btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(12))));
      const { data } = await api.json('users', { method: 'POST', body: JSON.stringify({ name: 'Trial', password }) });
      sessionStorage.setItem(KEY, JSON.stringify([...trialIds(), String(data.id)]));
      if (ended.aborted) break;
      [pane.id.value, pane.password.value] = [data.id, password];
      pane.connect();
    }
    return 'The trial users are real, and stay until you delete them.';
  });
  remove.onclick = reporting(async () => {
    const ids = trialIds();
    await api.text(`users?ids=${ids}&deleteLogically=false`, { method: 'DELETE' });
    sessionStorage.removeItem(KEY);
    for (const pane of panes.filter((it) => ids.includes(it.id.value))) {
      pane.disconnect();
      pane.id.value = pane.password.value = '';
    }
    return 'The trial users are deleted.';
  });
}
