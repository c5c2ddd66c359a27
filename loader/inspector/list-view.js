// The rows of one kind. A change to the list leaves the other rows, and what is typed in them, as they are.

/** @import { Connection } from "./connection.js" */
/** @import { Entry } from "./entries.js" */

import { element, note, setText } from "./dom.js";
import { EntryView } from "./entry-view.js";

const FILTER_FROM_LENGTH = 10;

export class ListView {
  /** @type {Map<string, EntryView>} */
  #views = new Map();
  #filter = element("input", { type: "search", hidden: true, oninput: () => this.#applyFilter() });
  #message = note("Listed once Python is running.");
  #rows = element("div");
  element = element("div", {}, this.#filter, this.#message, this.#rows);
  #kind;
  #connection;

  /**
   * @param {string} kind
   * @param {Connection} connection
   */
  constructor(kind, connection) {
    this.#kind = kind;
    this.#connection = connection;
    this.#filter.ariaLabel = this.#filter.placeholder = `Filter ${kind}s by name`;
  }

  /** @param {Entry[]} entries */
  update(entries) {
    const keys = new Set(entries.map(({ key }) => key));
    for (const [key, view] of this.#views) {
      if (keys.has(key)) continue;
      // A tool may remove itself, and its result is still wanted.
      if (view.showsCall) {
        view.setSource("Removed");
      } else {
        view.element.remove();
        this.#views.delete(key);
      }
    }
    for (const entry of entries) {
      if (this.#views.has(entry.key)) this.#views.get(entry.key)?.update(entry);
      else this.#add(entry);
    }
    this.#filter.hidden = entries.length < FILTER_FROM_LENGTH && !this.#filter.value;
    this.#applyFilter();
    this.showMessage(entries.length ? "" : `The page has no ${this.#kind}s.`);
  }

  /** @param {string} text */
  showMessage(text) {
    setText(this.#message, text);
    this.#message.hidden = !text;
  }

  /** @param {Entry} entry */
  #add(entry) {
    const view = new EntryView(entry, this.#connection);
    this.#views.set(entry.key, view);
    this.#rows.append(view.element);
  }

  #applyFilter() {
    const wanted = this.#filter.value.trim().toLowerCase();
    for (const [key, view] of this.#views) view.element.hidden = !key.toLowerCase().includes(wanted);
  }
}
