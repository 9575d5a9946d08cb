import { json, Refusal } from './api.js';
import { Decoded, encode } from './wire.js';

// Field numbers, from proto/schema.
const REQUEST = { id: 1, createSession: 3, createMessage: 8 };
const LOGIN = { version: 1, userId: 2, password: 3, deviceType: 5 };
const MESSAGE = { recipientId: 4, text: 6 };
const NOTIFICATION = { requestId: 4, code: 5, reason: 6, requesterId: 10, closeStatus: 11, relayed: 12 };
const BROWSER = 1n;

/** @type {Record<number, string>} A close status may come without a reason. */
const REASONS = {
  110: 'no heartbeat came in time',
  201: 'the server shut down',
  501: 'the user logged in elsewhere',
  600: 'an admin closed the session',
  700: 'the user was deleted or made inactive',
  701: 'the user is blocked',
};

/** @param {number} code */
const refusal = (code, reason = '') => new Refusal(code, `${reason || REASONS[code] || 'refused'} (${code})`);

/** The server knows the address that it listens on, which need not be one that this browser can reach. */
export async function gatewayAddress() {
  const address = (await json('cluster/members')).data?.[0]?.wsAddress;
  if (!address) throw new Error('the server has no WebSocket listener');
  const url = new URL(address);
  const isLoopback = (/** @type {string} */ host) => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(host);
  const isWildcard = ['0.0.0.0', '[::]'].includes(url.hostname);
  if (isWildcard || (isLoopback(url.hostname) && !isLoopback(location.hostname))) url.hostname = location.hostname;
  return url.href;
}

/** A client's connection. */
export class Session {
  /** @type {Map<bigint | undefined, (error?: Error) => void>} */
  #waiting = new Map();
  #lastId = 0n;
  #socket;
  #opened;

  /** @param {string} address @param {(sender: bigint | undefined, text: string) => void} onMessage */
  constructor(address, onMessage) {
    const socket = Object.assign(new WebSocket(address), { binaryType: 'arraybuffer' });
    const heartbeat = setInterval(() => socket.readyState === WebSocket.OPEN && socket.send(new Uint8Array()), 30_000);
    this.#socket = socket;
    this.#opened = new Promise((resolve) => socket.addEventListener('open', resolve));
    let cause = new Error(`no connection to ${address}`);
    /** @type {Promise<Error>} Why it ended. */
    this.closed = new Promise((resolve) => {
      socket.onclose = () => {
        clearInterval(heartbeat);
        resolve(cause);
      };
    });
    socket.onmessage = ({ data }) => {
      const notification = new Decoded(new Uint8Array(data));
      const reason = notification.text(NOTIFICATION.reason);
      const status = notification.integer(NOTIFICATION.closeStatus);
      const message = notification.message(NOTIFICATION.relayed)?.message(REQUEST.createMessage);
      if (status) {
        cause = refusal(Number(status), reason);
        socket.close();
      } else if (message) {
        onMessage(notification.integer(NOTIFICATION.requesterId), message.text(MESSAGE.text));
      } else {
        const [id, code] = [
          notification.integer(NOTIFICATION.requestId),
          Number(notification.integer(NOTIFICATION.code)),
        ];
        this.#waiting.get(id)?.(code >= 1000 && code < 1100 ? undefined : refusal(code, reason));
        this.#waiting.delete(id);
      }
    };
  }

  /** @param {bigint} userId @param {string} password */
  logIn = (userId, password) =>
    this.#request(REQUEST.createSession, {
      [LOGIN.version]: 1n,
      [LOGIN.userId]: userId,
      [LOGIN.password]: password,
      [LOGIN.deviceType]: BROWSER,
    });

  /** @param {bigint} recipientId @param {string} text */
  send = (recipientId, text) =>
    this.#request(REQUEST.createMessage, { [MESSAGE.recipientId]: recipientId, [MESSAGE.text]: text });

  close = () => this.#socket.close();

  /** @param {number} kind @param {import('./wire.js').Message} body */
  async #request(kind, body) {
    const id = ++this.#lastId;
    this.#opened.then(() => this.#socket.send(encode({ [REQUEST.id]: id, [kind]: body })));
    const error = await Promise.race([new Promise((resolve) => this.#waiting.set(id, resolve)), this.closed]);
    if (error) throw error;
  }
}
