// Tabs that follow ARIA's pattern: one stop for the Tab key, and arrow keys between them.

import { button, element, setText, uniqueId } from "./dom.js";

export class Tabs {
  list = element("div", { role: "tablist", onkeydown: (event) => this.#onKeyDown(event) });
  panels = element("div", { className: "tab-panels" });
  /** @type {{tab: HTMLElement, panel: HTMLElement}[]} */
  #tabs = [];
  #selected = 0;

  /**
   * Add a tab, and return the function that sets the number beside its name.
   * @param {string} name
   * @param {HTMLElement} content
   */
  add(name, content) {
    const index = this.#tabs.length;
    const count = element("span", { className: "count" });
    const tab = button(`${name} `, () => this.#select(index), { role: "tab", id: uniqueId(), name });
    const panel = element("div", { role: "tabpanel", id: uniqueId(), ariaLabel: name }, content);
    tab.setAttribute("aria-controls", panel.id);
    tab.append(count);
    this.list.append(tab);
    this.panels.append(panel);
    this.#tabs.push({ tab, panel });
    this.#select(this.#selected);
    return (/** @type {number} */ number) => setText(count, number ? `${number}` : "");
  }

  /** @param {number} selected */
  #select(selected) {
    this.#selected = selected;
    for (const [index, { tab, panel }] of this.#tabs.entries()) {
      tab.ariaSelected = `${index === selected}`;
      tab.tabIndex = index === selected ? 0 : -1;
      panel.hidden = index !== selected;
    }
  }

  /** @param {KeyboardEvent} event */
  #onKeyDown(event) {
    const { length } = this.#tabs;
    const target = { ArrowLeft: this.#selected - 1, ArrowRight: this.#selected + 1, Home: 0, End: -1 }[
      event.key
    ];
    if (target === undefined) return;
    event.preventDefault();
    this.#select((target + length) % length);
    this.#tabs[this.#selected].tab.focus();
  }
}
