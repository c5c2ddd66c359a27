// Listens on the tab and iframe transports, and passes each message to Python with its origin.

/** @import { TransportName } from "./protocol.js" */

import { logProblem } from "./problems.js";
import { notify, toJson, whenServing } from "./python.js";

const INTERNAL_ERROR = -32603;

/**
 * The iframe transport's default, applied here so that another origin cannot make the visitor download Python.
 * Opaque origins all read "null", and none is the same as another. tests/cases/origins.json tests both languages.
 * @param {string} sender
 * @param {string} own
 */
export const isSameOrigin = (sender, own) => sender === own && sender !== "null";

/**
 * @param {TransportName} transport
 * @param {string} channel
 * @param {boolean} isSameOriginOnly
 * @param {AbortSignal} signal stops the listening
 */
export function listen(transport, channel, isSameOriginOnly, signal) {
  const clientWindow = transport === "tab" ? window : parent;
  let hasWarned = false;

  /**
   * @param {unknown} payload
   * @param {string} targetOrigin
   */
  function post(payload, targetOrigin) {
    const envelope = { channel, type: "mcp", direction: "server-to-client", payload };
    clientWindow.postMessage(envelope, targetOrigin === "null" ? "*" : targetOrigin);
  }

  /** @param {MessageEvent} event */
  function onMessage({ source, origin: sender, data }) {
    const isForUs = data?.channel === channel && data.type === "mcp" && data.direction === "client-to-server";
    if (source !== clientWindow || !isForUs) return;
    if (isSameOriginOnly && !isSameOrigin(sender, origin)) {
      if (!hasWarned) {
        logProblem(
          "warn",
          `refused ${sender}: it is not in iframeServer.allowedOrigins or data-webmcp-allowed-origins.`,
        );
      }
      hasWarned = true;
      return;
    }
    const { payload } = data;
    /** @param {any} error */
    function answerWithError({ message }) {
      if (payload === "mcp-check-ready") {
        // The client's first request then gets the error.
        post("mcp-server-ready", sender);
      } else if (payload?.method && payload.id != null) {
        post({ jsonrpc: "2.0", id: payload.id, error: { code: INTERNAL_ERROR, message } }, sender);
      }
    }
    try {
      const json = toJson(payload);
      whenServing(
        () => notify({ type: "transport_message", transport, origin: sender, json }, payload),
        answerWithError,
      );
    } catch (error) {
      answerWithError(error);
    }
  }

  addEventListener("message", onMessage, { signal });
  // A frame has a `frameElement` only if its parent is of the same origin.
  if (isSameOriginOnly && !frameElement) return;
  // Clients ask once and then wait, so tell one that asked before this script loaded.
  post("mcp-server-ready", "*");
  signal.addEventListener("abort", () => post("mcp-server-stopped", "*"));
}
