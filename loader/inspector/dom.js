// Builds the panel's elements. Nothing is parsed as HTML, so a page's text stays text and Trusted Types allow it.

/** @typedef {Node | string | false | null | undefined} Child what is falsy is left out */

let lastId = 0;

/** An id for one element to refer to another by. It need only be unique in the shadow root. */
export const uniqueId = () => `element-${++lastId}`;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const created = Object.assign(document.createElement(tag), properties);
  for (const child of children) if (child) created.append(child);
  return created;
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Partial<HTMLButtonElement>} [properties]
 */
export const button = (label, onclick, properties) =>
  element("button", { type: "button", onclick, ...properties }, label);

/** @param {Child[]} children */
export const note = (...children) => element("p", { className: "note" }, ...children);

/**
 * A log's list, under a caption and a Clear button.
 * @param {string} caption
 * @param {HTMLElement} list
 * @param {() => void} onClear
 */
export function logWithToolbar(caption, list, onClear) {
  const toolbar = element("div", { className: "toolbar" }, note(caption), button("Clear", onClear));
  return element("div", {}, toolbar, list);
}

/**
 * Write only a change: every write is announced by a screen reader, and clears the user's selection.
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * A `<details>` whose content is built when it is first opened.
 * @param {HTMLElement} summary
 * @param {() => Node} createContent
 */
export function lazyDetails(summary, createContent) {
  const details = element("details", {}, summary);
  details.addEventListener("toggle", () => details.append(createContent()), { once: true });
  return details;
}

/** @param {Element} target */
export const hasFocus = (target) =>
  target.contains(/** @type {ShadowRoot} */ (target.getRootNode()).activeElement ?? null);

/** @param {Element} container */
export function focusFirstControl(container) {
  /** @type {HTMLElement | null} */
  const control = container.querySelector("textarea, select, input, a, button");
  control?.focus();
}
