// The owner's side: lists and runs this document's tools for the origins in their `exposedTo`.

/** @import { LoaderApi, Registration } from "../types.js" */
/** @import { CallMessage } from "./messages.js" */

import { messageOf } from "../errors.js";
import { forEachPermittedFrame, mayShareWith } from "./policy.js";
import { otherOrigins, post } from "./post.js";

export class Owner {
  /** Every origin that a tool has been exposed to. No other gets any reply. @type {Set<string>} */
  #namedOrigins = new Set();
  #loader;

  /** @param {LoaderApi} loader */
  constructor(loader) {
    this.#loader = loader;
    for (const tool of loader.registrations.tool.values()) this.#announce(tool);
    loader.changeListeners.add((_change, registration) => this.#announce(registration));
  }

  /**
   * @param {Window} caller
   * @param {string} callerOrigin
   * @param {number} id
   */
  async list(caller, callerOrigin, id) {
    if (!this.#namedOrigins.has(callerOrigin) || !(await mayShareWith(caller, callerOrigin))) return;
    const { registrations, standardDescriptor, toListedTool } = this.#loader;
    const descriptors = [...registrations.tool.values()]
      .filter((tool) => isExposedTo(tool, callerOrigin))
      .map((tool) => {
        // Only what the standard lists: `_meta` and icons stay here.
        const { window: _, ...listed } = toListedTool(standardDescriptor(tool), window, origin);
        return listed;
      });
    post(caller, callerOrigin, { pywebmcp: "tools", id, descriptors });
  }

  /**
   * @param {Window} caller
   * @param {string} callerOrigin
   * @param {{name: string, input: string}} request
   * @param {MessagePort} port
   */
  async call(caller, callerOrigin, { name, input }, port) {
    if (!this.#namedOrigins.has(callerOrigin) || !(await mayShareWith(caller, callerOrigin))) return;
    const controller = new AbortController();
    /** @param {CallMessage} message */
    const reply = (message) => port.postMessage(message);
    // A page that is going away may get no more microtasks, so this cannot wait for the call to reject.
    const onPageHide = () =>
      reply({ type: "error", name: "UnknownError", message: "The page navigated away." });
    addEventListener("pagehide", onPageHide);
    port.onmessage = ({ data }) => data?.type === "cancel" && controller.abort();
    reply({ type: "accepted" });
    try {
      const { registrations, thisFrame } = this.#loader;
      // The same error for a tool that is not exposed, so that its name cannot be probed.
      if (!isExposedTo(registrations.tool.get(name), callerOrigin)) throw Error(`Unknown tool: ${name}`);
      reply({
        type: "result",
        text: await thisFrame.executeTool(name, JSON.parse(input), controller.signal),
      });
    } catch (error) {
      reply({ type: "error", name: /** @type {Error} */ (error).name, message: messageOf(error) });
    } finally {
      removeEventListener("pagehide", onPageHide);
      port.close();
    }
  }

  /** @param {Registration} registration */
  #announce({ kind, exposedTo }) {
    if (kind !== "tool") return;
    const origins = otherOrigins(exposedTo);
    for (const each of origins) this.#namedOrigins.add(each);
    forEachPermittedFrame(origins, (frame, frameOrigin) =>
      post(frame, frameOrigin, { pywebmcp: "toolchange" }),
    );
  }
}

/**
 * @param {Registration | undefined} tool
 * @param {string} callerOrigin
 */
const isExposedTo = (tool, callerOrigin) => otherOrigins(tool?.exposedTo).includes(callerOrigin);
