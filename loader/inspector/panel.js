// The panel's frame: a shadow root that keeps it and the page apart, its header, and the button that collapses it.

import { button, element } from "./dom.js";
import controlsCss from "./styles/controls.css";
import entriesCss from "./styles/entries.css";
import logsCss from "./styles/logs.css";
import panelCss from "./styles/panel.css";

/** A page's shortcuts and "click outside" handlers must not act on what is done in the panel. */
const CONTAINED_EVENTS = [
  "keydown",
  "keyup",
  "keypress",
  "input",
  "paste",
  "click",
  "pointerdown",
  "mousedown",
];

/**
 * Calls are real, so the second half of a double click, or an Enter that is held down, must not send another.
 * @param {MouseEvent | KeyboardEvent} event
 */
function ignoreRepeat(event) {
  const isRepeat =
    event instanceof KeyboardEvent
      ? event.repeat && event.key === "Enter"
      : event.detail > 1 && /** @type {Element} */ (event.target).matches(".actions > button");
  if (!isRepeat) return;
  event.preventDefault();
  event.stopPropagation();
}

export class Panel {
  #host = document.createElement("webmcp-inspector");
  #toggle = button("Collapse", () => this.#setExpanded(!!this.#body.hidden), { ariaExpanded: "true" });
  /** Lets the page's end scroll clear of a panel that is at the bottom. */
  #spacer = element("div", { className: "spacer" });
  #body;
  #frame;

  /**
   * @param {HTMLElement} state stays in view when the panel is collapsed
   * @param {HTMLElement[]} content
   */
  constructor(state, content) {
    const header = element("header", {}, element("h1", {}, "WebMCP inspector"), state, this.#toggle);
    this.#body = element("div", { className: "body" }, ...content);
    // A popover is in the top layer, where no z-index, transform or clipping of the page applies.
    const properties = { className: "panel", ariaLabel: "WebMCP inspector", lang: "en", popover: "manual" };
    this.#frame = element("aside", { ...properties, tabIndex: -1 }, header, this.#body);
    this.#frame.addEventListener("keydown", (event) => this.#onKeyDown(event));
    this.#frame.addEventListener("keydown", ignoreRepeat, { capture: true });
    this.#frame.addEventListener("click", ignoreRepeat, { capture: true });
    for (const type of CONTAINED_EVENTS)
      this.#frame.addEventListener(type, (event) => event.stopPropagation());

    // Unlike a <style>, a constructed sheet needs nothing from the Content-Security-Policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync([controlsCss, panelCss, entriesCss, logsCss].join("\n"));
    const root = this.#host.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    root.append(this.#frame, this.#spacer);
  }

  /** Put the panel in the document, or back there if the page has taken it out. */
  attach() {
    // Outside <body>, it changes neither the page's layout nor what `:last-child` selects there.
    if (!this.#host.isConnected) document.documentElement?.append(this.#host);
    if (this.#host.isConnected && !this.#frame.matches(":popover-open")) this.#frame.showPopover();
    this.#undoPageScale();
    this.#fitSpacer();
  }

  expand() {
    this.attach();
    this.#setExpanded(true);
  }

  focus() {
    this.#frame.focus();
  }

  /** @param {boolean} isExpanded */
  #setExpanded(isExpanded) {
    this.#body.hidden = !isExpanded;
    this.#toggle.ariaExpanded = `${isExpanded}`;
    this.#toggle.textContent = isExpanded ? "Collapse" : "Expand";
    this.#body.querySelector(".requests form")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {KeyboardEvent} event */
  #onKeyDown({ key, isComposing }) {
    if (key !== "Escape" || isComposing) return;
    this.#setExpanded(false);
    this.#toggle.focus();
  }

  #fitSpacer() {
    const { body, scrollingElement } = document;
    // A page may overflow a <body> of fixed height. In quirks mode, that measure would include the spacer.
    const overflow = body && body !== scrollingElement ? body.scrollHeight - body.clientHeight : 0;
    this.#spacer.style.height = `${overflow + this.#frame.getBoundingClientRect().height}px`;
  }

  /** A phone shrinks a page that has no viewport <meta>, and would shrink the panel with it. */
  #undoPageScale() {
    this.#frame.style.zoom = `${Math.max(1, 1 / (visualViewport?.scale || 1))}`;
  }
}
