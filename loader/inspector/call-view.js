// Sends one entry's request, and shows its progress, its log messages and its outcome.

/** @import { Connection } from "./connection.js" */
/** @import { Entry } from "./entries.js" */
/** @import { RequestOptions } from "../mcp-client/client.js" */

import { messageOf } from "../errors.js";
import { problemsOfCall } from "../runtime/call-problems.js";
import { button, element, hasFocus, note, uniqueId } from "./dom.js";
import { textBlock } from "./text.js";

const MAX_LOG_LINES = 100;

export class CallView {
  /** @type {AbortController | undefined} */
  #running;
  submitButton = element("button", { className: "primary" });
  cancelButton = button("Cancel", () => this.#running?.abort(), { hidden: true });
  #heading = element("p", { className: "outcome", role: "status" });
  #progress = element("progress", { ariaLabel: "Progress", hidden: true });
  #log = element("div", { className: "log" });
  #output = element("div", { className: "output" });
  element = element(
    "div",
    { className: "call", hidden: true },
    this.#heading,
    this.#progress,
    this.#log,
    this.#output,
  );
  #connection;

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
  }

  /**
   * @param {Entry} entry
   * @param {() => unknown} readArguments
   */
  async send(entry, readArguments) {
    if (this.#running) return;
    this.#log.replaceChildren();
    let params;
    try {
      params = entry.toParams(readArguments());
    } catch (error) {
      return this.#show("Not sent", "bad", [textBlock(messageOf(error))]);
    }
    const controller = new AbortController();
    const traceId = `inspector-${uniqueId()}`;
    const began = performance.now();
    const elapsed = () => `${Math.round(performance.now() - began)} ms`;
    this.#setRunning(controller);
    this.#show("Running…", "busy", []);
    try {
      const options = { ...this.#options(controller.signal), traceId };
      const result = await this.#connection.request(entry.method, params, options);
      const [heading, tone] = result.isError ? ["Error", "bad"] : ["Result", "good"];
      this.#show(`${heading} after ${elapsed()}`, tone, entry.showResult(result));
    } catch (error) {
      if (controller.signal.aborted) this.#show(`Cancelled after ${elapsed()}`, "idle", []);
      else this.#show(`Error after ${elapsed()}`, "bad", [textBlock(messageOf(error))]);
    }
    const problems = problemsOfCall(traceId);
    if (problems.length)
      this.#output.append(
        note("Problems of this call, which a client does not see"),
        ...problems.map(textBlock),
      );
    this.#setRunning(undefined);
    if (hasFocus(this.element.parentElement ?? this.element))
      this.element.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {AbortSignal} signal
   * @returns {RequestOptions}
   */
  #options(signal) {
    return {
      signal,
      onProgress: ({ progress, total, message }) => {
        const amount = total ? `${progress} of ${total}` : `${progress}`;
        if (total && total > 0) Object.assign(this.#progress, { max: total, value: progress });
        this.#heading.textContent = `Running: ${amount}${message ? `, ${message}` : ""}`;
      },
      onLog: ({ level, logger, data }) => {
        const text = typeof data === "string" ? data : JSON.stringify(data);
        this.#log.append(textBlock(`${level}${logger ? ` (${logger})` : ""}: ${text}`));
        if (this.#log.children.length > MAX_LOG_LINES) this.#log.firstChild?.remove();
      },
    };
  }

  /** @param {AbortController | undefined} controller */
  #setRunning(controller) {
    this.#running = controller;
    if (hasFocus(this.cancelButton)) this.submitButton.focus();
    // A button that is really disabled would lose the keyboard's focus.
    this.submitButton.ariaDisabled = `${!!controller}`;
    this.cancelButton.hidden = this.#progress.hidden = !controller;
    this.#progress.removeAttribute("value");
  }

  /**
   * @param {string} heading
   * @param {string} tone
   * @param {HTMLElement[]} blocks
   */
  #show(heading, tone, blocks) {
    this.element.hidden = false;
    this.element.dataset.tone = tone;
    this.#heading.textContent = heading;
    this.#output.replaceChildren(...blocks);
  }
}
