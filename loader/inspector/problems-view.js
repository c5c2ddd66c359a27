// The log of warnings and errors: refused registrations, tracebacks, crashes and mistakes in the options.

/** @import { FileFailure } from "../protocol.js" */

import { element, logWithToolbar, note } from "./dom.js";
import { textBlock } from "./text.js";

const MAX_PROBLEMS = 100;

export class ProblemsView {
  /** Each distinct text, oldest first. @type {Map<string, {count: number, item: HTMLElement}>} */
  #problems = new Map();
  #list = element("ul", { className: "problems" });
  element = logWithToolbar("Newest first.", this.#list, () => this.#clear());

  get count() {
    return this.#problems.size;
  }

  /** @param {FileFailure[]} failures those are shown elsewhere, and only until they are fixed */
  update(failures) {
    for (const text of /** @type {any} */ (window).__pywebmcp.problems.splice(0)) this.#add(text);
    for (const text of this.#problems.keys()) {
      if (failures.some(({ detail }) => detail.includes(text))) this.#remove(text);
    }
  }

  /** @param {string} text */
  #add(text) {
    const count = (this.#problems.get(text)?.count ?? 0) + 1;
    this.#remove(text);
    const item = element("li", {}, textBlock(text), count > 1 && note(`${count} times`));
    this.#problems.set(text, { count, item });
    this.#list.prepend(item);
    const [oldest] = this.#problems.keys();
    if (this.count > MAX_PROBLEMS) this.#remove(oldest);
  }

  /** @param {string} text */
  #remove(text) {
    this.#problems.get(text)?.item.remove();
    this.#problems.delete(text);
  }

  #clear() {
    this.#problems.clear();
    this.#list.replaceChildren();
  }
}
