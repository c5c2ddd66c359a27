// Posts to frames of other origins, and waits for their replies.

/** @import { Message } from "./messages.js" */

/** A frame that lacks our script never replies. */
export const REPLY_TIMEOUT_MS = 5000;

let lastId = 0;

/**
 * @param {Window} frame
 * @param {string} frameOrigin
 * @param {Message} message
 * @param {MessagePort[]} [ports]
 */
export const post = (frame, frameOrigin, message, ports) => frame.postMessage(message, frameOrigin, ports);

/**
 * Post a request, and return the reply from that window and origin, or nothing if none comes.
 * @param {Window} frame
 * @param {string} frameOrigin
 * @param {"get_policy" | "list"} requestType
 * @param {"policy" | "tools"} replyType
 * @returns {Promise<MessageEvent | undefined>}
 */
export function request(frame, frameOrigin, requestType, replyType) {
  const id = ++lastId;
  return new Promise((resolve) => {
    /** @param {MessageEvent} [reply] */
    function finish(reply) {
      removeEventListener("message", onMessage);
      clearTimeout(timer);
      resolve(reply);
    }
    /** @param {MessageEvent} event */
    function onMessage(event) {
      const isFromFrame = event.source === frame && [event.origin, "*"].includes(frameOrigin);
      if (isFromFrame && event.data?.pywebmcp === replyType && event.data.id === id) finish(event);
    }
    const timer = setTimeout(() => finish(), REPLY_TIMEOUT_MS);
    addEventListener("message", onMessage);
    post(frame, frameOrigin, { pywebmcp: requestType, id });
  });
}

/**
 * The origins of some addresses, without this page's own and without opaque ones.
 * @param {Iterable<string>} [addresses]
 */
export function otherOrigins(addresses = []) {
  const origins = new Set([...addresses].map((address) => URL.parse(address)?.origin ?? "null"));
  return [...origins].filter((each) => ![origin, "null", "file://"].includes(each));
}
