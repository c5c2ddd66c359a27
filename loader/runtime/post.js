// Posts the server's messages to the tab and iframe transports' windows.

/** @import { Post } from "../protocol.js" */
/** @import { Shortened } from "./long-strings.js" */

/** @typedef {Post & {restore?: Shortened["restore"]}} Outgoing */

/** @param {Outgoing} message */
export function postNow({ transport, targetOrigin, json, restore }) {
  (transport === "tab" ? window : parent).postMessage(JSON.parse(json, restore), targetOrigin);
}

/**
 * The browser records the stack of whoever posts, which costs less once Python's has unwound.
 * @param {Outgoing} message
 */
export function postInMicrotask(message) {
  queueMicrotask(() => postNow(message));
}

/**
 * A page that is going away gets no more tasks, so its own listeners are called at once.
 * @param {Outgoing} message
 */
export function postDuringPageHide(message) {
  if (message.transport === "tab") {
    const data = JSON.parse(message.json, message.restore);
    dispatchEvent(new MessageEvent("message", { data, origin, source: window }));
  } else {
    postNow(message);
  }
}
