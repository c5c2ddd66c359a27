// `navigator.modelContextTesting`.

import { callByName, listTools } from "./extensions.js";
import { notify, runtime, toJson } from "./python.js";
import { callHistory, mocks } from "./state.js";

/** @param {string} name */
function clearMockToolResponse(name) {
  if (mocks.delete(name)) notify({ type: "set_mock", name: `${name}` });
}

export const clearAllMockToolResponses = () => [...mocks.keys()].forEach(clearMockToolResponse);

const MAX_HISTORY = 1000;

const serverCalls = () => runtime?.getToolCalls() ?? [];

/** Remove and return the calls that the server has recorded. */
export function takeServerCalls() {
  const calls = serverCalls();
  if (calls.length) notify({ type: "clear_tool_calls" });
  return calls;
}

export function clearToolCalls() {
  callHistory.length = 0;
  takeServerCalls();
}

/** @param {EventTarget} context `navigator.modelContext` */
export const createTestingApi = (context) =>
  Object.assign(new EventTarget(), {
    // Without this, @mcp-b/global 1.x mistakes us for the browser and starts a second server.
    __isWebMCPPolyfill: true,
    listTools: () =>
      listTools().map(({ name, description, inputSchema }) => ({
        name,
        description,
        inputSchema: JSON.stringify(inputSchema),
      })),
    /** @type {(name: string, text: string, options?: any) => Promise<unknown>} */
    executeTool: (name, text, options) => callByName("execute_tool_for_testing", name, text, options),
    /** @param {() => void} callback */
    registerToolsChangedCallback: (callback) => context.addEventListener("toolschanged", () => callback()),
    getRegisteredTools: listTools,
    getToolCalls: () => [...JSON.parse(`[${callHistory}]`), ...serverCalls()].slice(-MAX_HISTORY),
    clearToolCalls,
    /**
     * @param {string} name
     * @param {unknown} response
     */
    setMockToolResponse(name, response) {
      const json = toJson(response);
      mocks.set(name, json);
      notify({ type: "set_mock", name: `${name}`, json });
    },
    clearMockToolResponse,
    clearAllMockToolResponses,
    reset() {
      clearToolCalls();
      clearAllMockToolResponses();
    },
  });
