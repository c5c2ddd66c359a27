// The log of MCP messages: the inspector's own, and those of every other client.

import { messageOf } from "../errors.js";
import { element, lazyDetails, logWithToolbar } from "./dom.js";
import { jsonBlock } from "./text.js";

const MAX_MESSAGES = 200;
const MAX_STRING_LENGTH = 2000;
const PREVIEW_LENGTH = 120;

export class MessagesView {
  #list = element("div", { className: "messages" });
  element = logWithToolbar("Newest first. → is to the page, and ← from it.", this.#list, () =>
    this.#list.replaceChildren(),
  );

  /** @type {import("./connection.js").OnMessage} */
  add(transport, sender, payload) {
    const message = shortenedCopy(payload);
    const preview = JSON.stringify(message?.params ?? message?.result ?? message?.error) ?? "";
    const summary = element(
      "summary",
      {},
      element("span", { className: sender }, `${transport} ${sender === "client" ? "→" : "←"} `),
      element("b", {}, nameOf(message).slice(0, PREVIEW_LENGTH)),
      ` ${preview.slice(0, PREVIEW_LENGTH)}`,
    );
    this.#list.prepend(lazyDetails(summary, () => jsonBlock(message)));
    this.#list.children[MAX_MESSAGES]?.remove();
  }
}

/**
 * A copy without long strings, so that the log does not keep every image alive.
 * @param {unknown} payload anything that a client can post
 */
function shortenedCopy(payload) {
  /** @type {(key: string, value: unknown) => unknown} */
  const shorten = (_key, value) =>
    typeof value === "string" && value.length > MAX_STRING_LENGTH
      ? `${value.slice(0, MAX_STRING_LENGTH)}… (${value.length} characters)`
      : value;
  try {
    return JSON.parse(JSON.stringify(payload, shorten) ?? "null");
  } catch (error) {
    return `Not JSON: ${messageOf(error)}`;
  }
}

/** @param {any} message */
function nameOf(message) {
  if (typeof message === "string") return message;
  if (Array.isArray(message)) return "batch";
  if (typeof message?.method === "string") return message.method;
  return ["error", "result"].find((member) => message?.[member]) ?? "invalid message";
}
