// Registers our tools with the wrapped context too. Its callers reach a JavaScript tool without Python.

/** @import { Registration } from "./types.js" */

import { runCallback } from "./callbacks.js";
import { standardDescriptor } from "./descriptors.js";
import { page } from "./state.js";

/** With these the browser refuses a frame that lacks permission. Its tools are still served over MCP. */
const PERMISSION_ERRORS = ["NotAllowedError", "SecurityError", "NotSupportedError"];

/**
 * Return a promise that rejects if the wrapped context refuses the tool.
 * @param {Registration} tool
 * @param {AbortSignal} signal aborts when the tool is removed
 */
export function mirrorTool(tool, signal) {
  const { wrapped, serves } = page.installation ?? {};
  if (!wrapped?.registerTool) return undefined;
  const followsStandard = serves && wrapped.getTools;
  /** @type {(args: unknown, options?: {signal?: AbortSignal}) => Promise<unknown>} */
  const execute = async (args, options) => {
    const call = { id: null, signal: options?.signal, capabilities: null, isStandard: !!followsStandard };
    const result = await runCallback(tool, "execute", args, call);
    // Chromium 156 makes this text by itself. In the draft, the call would fail after the tool has run.
    return followsStandard && result === undefined ? "undefined" : result;
  };
  const descriptor = followsStandard ? standardDescriptor(tool) : JSON.parse(tool.descriptor);
  const handle = wrapped.registerTool({ ...descriptor, execute }, { signal, exposedTo: tool.exposedTo });
  // Older contexts ignore the signal, and some throw if the tool is gone already.
  const unregister = async () =>
    handle?.unregister ? handle.unregister() : !wrapped.getTools && wrapped.unregisterTool?.(tool.key);
  signal.onabort = () => unregister().catch(() => {});
  return Promise.resolve(handle).catch((error) => {
    if (!signal.aborted && !PERMISSION_ERRORS.includes(error?.name)) throw error;
  });
}
