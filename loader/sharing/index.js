// Shares tools between frames of different origins where the browser has no WebMCP. It loads when the page
// itself uses `exposedTo` or `fromOrigins`, and never because of a message.

/** @import { LoaderApi } from "../types.js" */
/** @import { Message } from "./messages.js" */

import { Caller } from "./caller.js";
import { Owner } from "./owner.js";

/** @typedef {Pick<Caller, "getTools" | "executeTool">} Sharing */

/**
 * @param {LoaderApi} loader
 * @returns {Sharing}
 */
export default function startSharing(loader) {
  const caller = new Caller(loader);
  const owner = new Owner(loader);
  addEventListener("message", (/** @type {MessageEvent<Message | undefined>} */ event) => {
    const { data, origin: sender, ports } = event;
    const frame = /** @type {Window | null} */ (event.source);
    if (!frame) return;
    switch (data?.pywebmcp) {
      case "list":
        return owner.list(frame, sender, data.id);
      case "call":
        return ports[0] && owner.call(frame, sender, data, ports[0]);
      case "toolchange":
        return caller.onToolChange(frame, sender);
    }
  });
  return caller;
}
