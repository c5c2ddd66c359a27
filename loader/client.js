// The last argument of a page's callback: its handle on whoever made the call.

/** @import { Call } from "./types.js" */

import { python, runtime } from "./python.js";

/**
 * The requests to the MCP client behind a call. With no call, they go to the only client that is there.
 * @param {number | null} callId
 */
export function clientRequests(callId) {
  /** @param {string} method */
  const sender = (method) => async (/** @type {object} */ params, /** @type {any} */ options) => {
    if (python.state !== "serving") throw Error(`${method} needs an MCP client, and none is connected.`);
    return runtime?.askClient(callId, method, params, options);
  };
  return {
    elicitInput: sender("elicitation/create"),
    createMessage: sender("sampling/createMessage"),
    listRoots: sender("roots/list"),
  };
}

/** @param {Call} call */
export function createClient({ id: callId, signal, capabilities }) {
  return {
    signal,
    clientCapabilities: capabilities ?? {},
    requestUserInteraction: async (/** @type {() => unknown} */ interact) => interact(),
    /** @type {(progress: number, total?: number, message?: string) => void} */
    reportProgress: (progress, total, message) =>
      runtime?.report("progress", callId, { progress, total, message }),
    /** @type {(level: string, data: unknown, logger?: string) => void} */
    log: (level, data, logger) => runtime?.report("log", callId, { level, data, logger }),
    ...clientRequests(callId),
  };
}
