// Shows what keeps Python or a tools file from being served right now, with a button to try again.

/** @import { FileFailure } from "../protocol.js" */
/** @import { PythonState } from "../types.js" */

import { button, element, hasFocus } from "./dom.js";
import { textBlock } from "./text.js";

/** @typedef {{summary: string, detail: string, canRetry: boolean}} Failure */

/** A file with a refused declaration has run to its end, and an overdue one still runs. */
const RETRIED_KINDS = ["download", "waiting", "error"];

/**
 * @param {PythonState} python
 * @param {FileFailure[]} fileFailures
 * @returns {Failure[]}
 */
export function currentFailures({ state, failure }, fileFailures) {
  if (failure && (state === "failed" || state === "asleep")) {
    const summary =
      state === "failed" ? "Python is not running." : "Python starts again at the next request.";
    return [{ summary, detail: failure.replace(/^pywebmcp: /, ""), canRetry: true }];
  }
  return fileFailures.map(({ url, kind, summary, detail }) => ({
    // The summary of a crash reads well only inside a caller's error.
    summary: kind === "error" && !url ? "Python crashed while it ran a tools file." : summary,
    detail,
    canRetry: RETRIED_KINDS.includes(kind),
  }));
}

export class FailuresView {
  #list = element("div", { role: "alert" });
  #retryButton = button("Retry", () => this.#onRetry());
  #outcome = element("span", { className: "note", role: "status" });
  #actions = element("div", { className: "actions" }, this.#retryButton, this.#outcome);
  element = element(
    "section",
    { className: "failures", ariaLabel: "Failures", hidden: true },
    this.#list,
    this.#actions,
  );
  #shown = "[]";
  #isRetrying = false;
  #retry;
  #onFocusLost;

  /**
   * @param {() => Promise<unknown>} retry
   * @param {() => void} onFocusLost
   */
  constructor(retry, onFocusLost) {
    this.#retry = retry;
    this.#onFocusLost = onFocusLost;
  }

  /** @param {Failure[]} failures */
  update(failures) {
    const json = JSON.stringify(failures);
    // While Python starts again there is no failure, and yet nothing is known to be fixed.
    if (json === this.#shown || this.#isRetrying) return;
    this.#shown = json;
    if (!failures.length && hasFocus(this.element)) this.#onFocusLost();
    this.element.hidden = !failures.length;
    this.#actions.hidden = !failures.some(({ canRetry }) => canRetry);
    if (!failures.length) this.#outcome.textContent = "";
    const blocks = failures.flatMap(({ summary, detail }) => [element("h2", {}, summary), textBlock(detail)]);
    this.#list.replaceChildren(...blocks);
  }

  async #onRetry() {
    if (this.#isRetrying) return;
    this.#isRetrying = true;
    this.#outcome.textContent = "Trying again…";
    await this.#retry();
    this.#isRetrying = false;
    this.#outcome.textContent = `Tried again at ${new Date().toLocaleTimeString()}`;
  }
}
