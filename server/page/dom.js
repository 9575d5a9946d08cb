/**
 * Strings become text nodes, so nothing from the server or a user is ever parsed as markup.
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/** @type {(root: ParentNode, selector: string) => HTMLElement} */
export function find(root, selector) {
  const element = root.querySelector(selector);
  if (!element) throw new Error(`the page lacks ${selector}`);
  return /** @type {HTMLElement} */ (element);
}

/** For inputs, and for the buttons and fieldsets that share their `disabled`. */
export const control = /** @type {(root: ParentNode, selector: string) => HTMLInputElement} */ (find);

/** @param {string} id A template's. */
export const copy = (id) => document.importNode(/** @type {HTMLTemplateElement} */ (find(document, id)).content, true);

/** @type {(form: HTMLElement, action: () => unknown) => void} */
export function onSubmit(form, action) {
  form.onsubmit = (event) => {
    event.preventDefault();
    action();
  };
}

/** @param {unknown} error */
export const reasonOf = (error) => (error instanceof Error ? error.message : String(error));

/** @type {(millis: number) => Promise<void>} */
export const sleep = (millis) => new Promise((resolve) => setTimeout(resolve, millis));
