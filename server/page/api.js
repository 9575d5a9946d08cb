const KEY = 'turms-authorization';

/** The server's own no, as opposed to a failure to reach it. */
export class Refusal extends Error {
  /** @param {number} code @param {string} reason */
  constructor(code, reason) {
    super(reason);
    this.code = code;
  }
}

export const isLoggedIn = () => sessionStorage.getItem(KEY) !== null;
export const logOut = () => sessionStorage.removeItem(KEY);

/** @param {string} name @param {string} password */
export async function logIn(name, password) {
  const authorization = `Basic ${btoa(String.fromCharCode(...new TextEncoder().encode(`${name}:${password}`)))}`;
  await text('metrics/names', { headers: { authorization } });
  sessionStorage.setItem(KEY, authorization);
}

/** @param {string} path @param {RequestInit} [options] */
export async function text(path, options) {
  const response = await fetch(`../${path}`, {
    headers: { authorization: sessionStorage.getItem(KEY) ?? '' },
    credentials: 'omit',
    cache: 'no-store',
    signal: AbortSignal.timeout(10_000),
    ...options,
  }).catch(() => {
    throw new Error('the server does not answer');
  });
  if (response.ok) return response.text();
  // A proxy's error page has no envelope.
  const { code, reason } = await response.json().catch(() => ({}));
  throw code ? new Refusal(code, reason ?? `code ${code}`) : new Error(`HTTP status ${response.status}`);
}

/**
 * Integers too large for a double, as ids are, come back as strings.
 * @param {string} path @param {RequestInit} [options]
 */
export async function json(path, options) {
  const quote = (/** @type {string} */ token) => (/^-?\d{16,}$/.test(token) ? `"${token}"` : token);
  return JSON.parse((await text(path, options)).replace(/"(?:[^"\\]|\\.)*"|[-\d][-+.\deE]*/g, quote) || '{}');
}
