// The caller's side: lists and calls the tools of the origins that this page names.

/** @import { LoaderApi } from "../types.js" */
/** @import { CallMessage } from "./messages.js" */

import { unknownError } from "../errors.js";
import { untilPageHide } from "../page-hide.js";
import { forEachPermittedFrame, mayShareWith } from "./policy.js";
import { otherOrigins, post, REPLY_TIMEOUT_MS, request } from "./post.js";

/** How long a list waits for frames that may never reply. A later reply fires `toolchange`. */
const LIST_TIMEOUT_MS = 1000;

export class Caller {
  /** Every origin that this page has given in `fromOrigins`. @type {Set<string>} */
  #namedOrigins = new Set();
  #loader;

  /** @param {LoaderApi} loader */
  constructor(loader) {
    this.#loader = loader;
  }

  /** @param {string[]} fromOrigins */
  async getTools(fromOrigins) {
    const origins = otherOrigins(fromOrigins);
    for (const each of origins) this.#namedOrigins.add(each);
    /** @type {any[]} */
    const tools = [];
    let isLate = false;
    const allReplied = forEachPermittedFrame(origins, async (frame, frameOrigin) => {
      const descriptors = (await request(frame, frameOrigin, "list", "tools"))?.data.descriptors;
      if (!Array.isArray(descriptors) || !descriptors.length) return;
      if (isLate) return this.#fireToolChange();
      const named = descriptors.filter((descriptor) => typeof descriptor?.name === "string");
      tools.push(...named.map((descriptor) => this.#loader.toListedTool(descriptor, frame, frameOrigin)));
    });
    await Promise.race([allReplied, new Promise((resolve) => setTimeout(resolve, LIST_TIMEOUT_MS))]);
    isLate = true;
    return tools;
  }

  /**
   * @param {Window} owner
   * @param {string} ownerOrigin
   * @param {string} name
   * @param {unknown} input
   * @param {AbortSignal} [callerSignal]
   * @returns {Promise<string | null>}
   */
  executeTool(owner, ownerOrigin, name, input, callerSignal) {
    const signal = untilPageHide(callerSignal);
    const inputText = JSON.stringify(input) ?? "null";
    const { port1: port, port2: ownerPort } = new MessageChannel();
    const finished = new AbortController();
    /** @type {Promise<string | null>} */
    const result = new Promise((resolve, reject) => {
      signal.throwIfAborted();
      /** @param {unknown} reason */
      function cancel(reason) {
        port.postMessage(/** @satisfies {CallMessage} */ ({ type: "cancel" }));
        reject(reason);
      }
      const notShared = () =>
        cancel(
          unknownError(
            `The tool "${name}" of ${ownerOrigin} is not shared with this page. It needs exposedTo, ` +
              'allow="tools" on the iframes, and the script in every page that embeds them.',
          ),
        );
      const timer = setTimeout(notShared, REPLY_TIMEOUT_MS);
      signal.addEventListener("abort", () => cancel(signal.reason), { signal: finished.signal });
      port.onmessage = (/** @type {MessageEvent<CallMessage>} */ { data }) => {
        clearTimeout(timer);
        if (data.type === "result") resolve(typeof data.text === "string" ? data.text : null);
        if (data.type === "error")
          reject((data.name === "TypeError" ? TypeError : unknownError)(data.message));
      };
      mayShareWith(owner, ownerOrigin).then((isPermitted) => {
        if (!isPermitted) notShared();
        else if (!finished.signal.aborted) {
          post(owner, ownerOrigin, { pywebmcp: "call", name, input: inputText }, [ownerPort]);
        }
      });
    });
    return result.finally(() => {
      finished.abort();
      port.close();
    });
  }

  /**
   * @param {Window} owner
   * @param {string} ownerOrigin
   */
  async onToolChange(owner, ownerOrigin) {
    // The loader has fired the event already if the owner is one of this page's own iframes.
    if (owner.parent === window || !this.#namedOrigins.has(ownerOrigin)) return;
    if (await mayShareWith(owner, ownerOrigin)) this.#fireToolChange();
  }

  #fireToolChange() {
    this.#loader.page.polyfill?.dispatchEvent(new Event("toolchange"));
  }
}
