// Hears the tab and iframe channels, and holds each message with its origin for Python to judge.

import { link, refuseHeld, tell, whenServing } from "./link.js";

/**
 * Post for Python. The browser notes the caller's stack, which costs less once Python's has unwound.
 * @param {number} server
 * @param {string} text
 * @param {string} to
 * @param {boolean} [now]
 */
export function post(server, text, to, now) {
  if (now) (server ? parent : window).postMessage(JSON.parse(text), to);
  else queueMicrotask(() => post(server, text, to, true));
}

/**
 * @param {Window} target the one window that this server hears
 * @param {number} server Python's number for it
 * @param {string} channel
 * @param {boolean} open the author named origins that may call
 * @param {AbortSignal} signal stops the listening
 */
export function listen(target, server, channel, open, signal) {
  /**
   * @param {unknown} payload
   * @param {string} to
   */
  const say = (payload, to) =>
    target.postMessage(
      { channel, type: "mcp", direction: "server-to-client", payload },
      to === "null" ? "*" : to,
    );
  let warned = false;

  /** @param {MessageEvent} event */
  function hear({ source, origin: from, data }) {
    if (
      source !== target ||
      data?.channel !== channel ||
      data.type !== "mcp" ||
      data.direction !== "client-to-server"
    )
      return;
    if (target !== window && !open && (from !== origin || from === "null")) {
      if (!warned)
        console.warn(
          `pywebmcp: refused ${from}: it is not in iframeServer.allowedOrigins or data-webmcp-allowed-origins.`,
        );
      warned = true;
      return;
    }
    const { payload } = data;
    /** @param {any} error */
    const refuse = ({ message }) => {
      if (payload === "mcp-check-ready") say("mcp-server-ready", from);
      else if (payload?.method && payload.id != null)
        say({ jsonrpc: "2.0", id: payload.id, error: { code: -32603, message } }, from);
    };
    try {
      const text = JSON.stringify(payload) ?? "null";
      whenServing(() => tell("message", server, text, from), refuse);
    } catch (error) {
      refuse(error);
    }
  }

  addEventListener("message", hear, { signal });
  // Clients ask once and then wait, so one that asked before this script loaded needs to be told.
  // Only a parent of the same origin gives a frame its frameElement.
  if (target !== window && !open && !frameElement) return;
  say("mcp-server-ready", "*");
  signal.addEventListener("abort", () => say("mcp-server-stopped", "*"));
}

/** A client that outlives this page must not be left waiting. `unload` would shut the back/forward cache. */
export function onPageHide() {
  refuseHeld(Error("The page navigated away."));
  if (link.state === "serving") tell("pagehide");
}
