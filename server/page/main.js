import * as api from './api.js';
import { showChat } from './chat.js';
import { runDashboard } from './dashboard.js';
import { control, copy, find, onSubmit, reasonOf } from './dom.js';
import { showReference } from './reference.js';

const [app, form] = [find(document, '#app'), find(document, '#login')];
const [name, password] = [control(form, '#name'), control(form, '#password')];
/** Stops all that the current login started. */
let visit = new AbortController();

function showApp() {
  visit.abort();
  visit = new AbortController();
  form.hidden = true;
  app.replaceChildren(copy('#shell'));
  find(app, '#logout').onclick = () => showLogin();
  showView();
  runDashboard(app, visit.signal, showLogin);
  showReference(find(app, '#reference'), visit.signal);
  showChat(find(app, '#chat'), visit.signal);
}

function showLogin(reason = '') {
  visit.abort();
  api.logOut();
  app.replaceChildren();
  form.hidden = false;
  find(form, '[role=alert]').textContent = reason;
  password.focus();
}

function showView() {
  const links = [...app.querySelectorAll('nav a')].map((link) => /** @type {HTMLAnchorElement} */ (link));
  const current = links.find((link) => link.hash === location.hash) ?? links[0];
  for (const link of links) {
    link.ariaCurrent = link === current ? 'page' : null;
    find(app, link.hash).hidden = link !== current;
  }
}

/** @param {string} name @param {string} password */
const logIn = (name, password) => api.logIn(name, password).then(showApp, (error) => showLogin(reasonOf(error)));

/** A link may end in `#password=…`. */
function logInByLink() {
  const given = location.hash.match(/^#password=(.*)/)?.[1];
  if (given === undefined) return false;
  history.replaceState(null, '', location.pathname + location.search);
  // A plus sign or an ampersand stands for itself here.
  logIn('turms', new URLSearchParams(`it=${given.replace(/[+&]/g, encodeURIComponent)}`).get('it') ?? '');
  return true;
}

onSubmit(form, () => {
  logIn(name.value, password.value);
  password.value = '';
});
addEventListener('hashchange', () => logInByLink() || showView());
if (!logInByLink()) (api.isLoggedIn() ? showApp : showLogin)();
