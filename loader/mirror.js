// Registers our tools with the wrapped context too. Its callers reach a JavaScript tool without Python.

/** @import { Registration } from "./types.js" */

import { runCallback } from "./callbacks.js";
import { page } from "./state.js";

/** With these the browser refuses a frame that lacks permission. Its tools are still served over MCP. */
const PERMISSION_ERRORS = ["NotAllowedError", "SecurityError", "NotSupportedError"];

/**
 * Return a promise that rejects if the wrapped context refuses the tool.
 * @param {Registration} tool
 * @param {AbortSignal} signal aborts when the tool is removed
 */
export function mirrorTool(tool, signal) {
  const { context, registerTool } = page.installation?.wrapped ?? {};
  if (!registerTool) return undefined;
  /** @type {(args: unknown, options?: {signal?: AbortSignal}) => Promise<unknown>} */
  const execute = (args, options) =>
    runCallback(tool, "execute", args, { id: null, signal: options?.signal, capabilities: null });
  const descriptor = { ...JSON.parse(tool.descriptor), execute };
  const handle = registerTool.call(context, descriptor, { signal, exposedTo: tool.exposedTo });
  // Contexts from before `getTools` ignore the signal. On a later one, `unregisterTool` may be our own.
  if (!context.getTools) {
    signal.onabort = () => (handle?.unregister ? handle.unregister() : context.unregisterTool?.(tool.key));
  }
  return Promise.resolve(handle).catch((error) => {
    if (!signal.aborted && !PERMISSION_ERRORS.includes(error?.name)) throw error;
  });
}
