// Posts the server's messages to the tab and iframe transports' windows.

/** @import { Post, TransportName } from "../protocol.js" */

/** @typedef {(transport: TransportName, payload: unknown) => void} OnPosted */
/** @typedef {Post & {onPosted?: OnPosted}} Outgoing */

/** @param {Outgoing} message */
function toEnvelope({ transport, json, onPosted }) {
  const envelope = JSON.parse(json);
  onPosted?.(transport, envelope.payload);
  return envelope;
}

/** @param {Outgoing} message */
export function postNow(message) {
  (message.transport === "tab" ? window : parent).postMessage(toEnvelope(message), message.targetOrigin);
}

let isAboutToNavigate = false;

/** A navigation begins after this task, and may end before a posted message has arrived. */
export function expectNavigation() {
  isAboutToNavigate = true;
  setTimeout(() => {
    isAboutToNavigate = false;
  });
}

/**
 * The browser records the stack of whoever posts, which costs less once Python's has unwound.
 * @param {Outgoing} message
 */
export function postInMicrotask(message) {
  queueMicrotask(() => (isAboutToNavigate ? postDuringPageHide : postNow)(message));
}

/**
 * A page that is going away gets no more tasks, so its own listeners are called at once.
 * @param {Outgoing} message
 */
export function postDuringPageHide(message) {
  if (message.transport === "tab") {
    const data = toEnvelope(message);
    dispatchEvent(new MessageEvent("message", { data, origin, source: window }));
  } else {
    postNow(message);
  }
}
