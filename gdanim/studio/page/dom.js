/** Finding and making elements. Text is only ever set as text. */

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(selector, type) {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`The page has no ${selector}`);
  return found;
}

/** @param {string} selector */
export const part = (selector) => find(selector, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @type {WeakMap<Element, string>} */
const madeFrom = new WeakMap();

/**
 * Rebuilds a list only when its items change, so that the focus stays in it.
 * @template Item
 * @param {Element} parent
 * @param {Item[]} items
 * @param {(item: Item, place: number) => Node} build
 */
export function fill(parent, items, build) {
  const key = JSON.stringify(items);
  if (madeFrom.get(parent) !== key) parent.replaceChildren(...items.map(build));
  madeFrom.set(parent, key);
}

/** @param {HTMLInputElement} range */
export function fillTrack(range) {
  range.style.setProperty("--place", String(range.valueAsNumber / (Number(range.max) || 1)));
}

/** @param {EventTarget | null} target */
export const takesText = (target) =>
  target instanceof Element && target.matches("textarea, input[type=text]");
