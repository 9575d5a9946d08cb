import * as api from './api.js';
import { control, find, make, reasonOf, sleep } from './dom.js';

/**
 * @typedef {{ type?: string, format?: string, enum?: string[], items?: Schema, additionalProperties?: Schema,
 *   properties?: Record<string, Schema>, required?: string[] }} Schema
 * @typedef {{ name: string, required?: boolean, schema: Schema }} Field
 * @typedef {{ content?: Record<string, { schema?: Schema }> }} Body
 * @typedef {{ tags: string[], summary: string, description?: string, security?: unknown[], parameters?: Field[],
 *   requestBody?: Body, responses: Record<string, Body> }} Operation
 */

/** @type {(schema: Schema) => string} */
function typeOf({ items, additionalProperties, ...schema }) {
  if (items) return `list of ${typeOf(items)}`;
  if (additionalProperties) return `map of ${typeOf(additionalProperties)}`;
  return schema.enum?.join(' | ') ?? schema.format ?? schema.type ?? 'any';
}

/** @type {(schema?: Schema, prefix?: string) => Field[]} Nested fields get dotted names. */
function fieldsOf(outer, prefix = '') {
  const { properties = {}, required = [] } = outer?.items ?? outer ?? {};
  return Object.entries(properties).flatMap(([name, schema]) => [
    { name: prefix + name, required: required.includes(name), schema },
    ...fieldsOf(schema, `${prefix}${name}.`),
  ]);
}

/** @param {string} caption @param {Field[]} fields */
function table(caption, fields = []) {
  const rows = fields.map(({ name, required, schema }) =>
    make('tr', '', make('th', '', name, required ? make('em', '', ' required') : ''), make('td', '', typeOf(schema))),
  );
  return rows.length ? make('table', '', make('caption', '', caption), ...rows) : '';
}

/** @param {string} method @param {string} path @param {Operation} operation */
function render(method, path, { summary, description, security, parameters, requestBody, responses }) {
  const access = description ?? (security?.length === 0 ? 'Needs no credentials.' : 'Open to any admin.');
  const schemaOf = (/** @type {Body | undefined} */ body) => body?.content?.['application/json']?.schema;
  const element = make(
    'details',
    '',
    make(
      'summary',
      '',
      make('b', method, method.toUpperCase()),
      ' ',
      make('code', '', path),
      make('span', '', summary),
    ),
    make('p', '', ...access.split('`').map((part, index) => (index % 2 ? make('code', '', part) : part))),
    make(
      'div',
      'tables',
      table('Parameters', parameters),
      table('Body', fieldsOf(schemaOf(requestBody))),
      table('Data returned', fieldsOf(schemaOf(responses[200])?.properties?.data)),
    ),
  );
  return { element, words: `${method} ${path} ${summary} ${description ?? ''}`.toLowerCase() };
}

/** @param {HTMLElement} root @param {AbortSignal} ended */
export async function showReference(root, ended) {
  const [filter, status] = [control(root, 'input'), find(root, '[role=status]')];
  /** @type {Record<string, Record<string, Operation>> | undefined} */
  let paths;
  while (!paths) {
    if (ended.aborted) return;
    try {
      paths = (await api.json('openapi/docs')).paths ?? {};
    } catch (error) {
      status.textContent = reasonOf(error);
      await sleep(3000);
    }
  }
  /** @type {Map<string, HTMLElement>} */
  const groups = new Map();
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => {
      const [[tag], shown] = [operation.tags, render(method, path, operation)];
      if (!groups.has(tag)) groups.set(tag, root.appendChild(make('section', 'card', make('h2', '', tag))));
      groups.get(tag)?.append(shown.element);
      return shown;
    }),
  );
  const applyFilter = () => {
    const wanted = filter.value.toLowerCase().split(/\s+/);
    for (const { element, words } of operations) element.hidden = !wanted.every((word) => words.includes(word));
    for (const group of groups.values()) group.hidden = !group.querySelector('details:not([hidden])');
    status.textContent = `${operations.filter((it) => !it.element.hidden).length} of ${operations.length} operations`;
  };
  filter.oninput = applyFilter;
  applyFilter();
}
