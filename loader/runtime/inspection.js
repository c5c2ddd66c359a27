// What the inspector uses of the runtime: an MCP session of its own, and a view of the tool host and the clients.
// The session is on no transport, so it works whatever the options are, and no other window can reach it.

/** @import { ServerConnection } from "../server/connection.js" */
/** @import { ToolHostConnection } from "../tool-host/connection.js" */

/**
 * @typedef {object} InspectorListener
 * @property {(json: string) => void} onMessage the server's message to the inspector
 * @property {(text: string) => void} onServerLost the session is gone, with this error
 * @property {import("../server/clients.js").OnTraffic} onTraffic
 */

/**
 * @param {ServerConnection} server
 * @param {ToolHostConnection} toolHost
 * @param {InspectorListener} listener
 */
export function connectInspector(server, toolHost, listener) {
  server.inspector = listener;
  server.clients.onTraffic = listener.onTraffic;
  return {
    /** @param {string} json */
    send: (json) => server.notify({ type: "inspector_message", json }),
    runFiles: () => toolHost.start(),
    retryFiles: () => toolHost.retryFiles(),
    failures: () => toolHost.failures,
    isToolHostStarting: () => toolHost.isStarting,
  };
}
