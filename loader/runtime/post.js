// Posts the server's messages to the tab and iframe transports' windows.

/** @import { Post } from "../protocol.js" */

/** @param {Post} message */
export function postNow({ transport, targetOrigin, json }) {
  (transport === "tab" ? window : parent).postMessage(JSON.parse(json), targetOrigin);
}

/**
 * The browser records the stack of whoever posts, which costs less once Python's has unwound.
 * @param {Post} message
 */
export function postInMicrotask(message) {
  queueMicrotask(() => postNow(message));
}

/**
 * A page that is going away gets no more tasks, so its own listeners are called at once.
 * @param {Post} message
 */
export function postDuringPageHide(message) {
  if (message.transport === "tab") {
    dispatchEvent(new MessageEvent("message", { data: JSON.parse(message.json), origin, source: window }));
  } else {
    postNow(message);
  }
}
