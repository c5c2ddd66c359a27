// Once a call has needed Python, the tab's later pages start it as they load, since the agent is still there.

import { loadRuntime, python, startPython } from "./python.js";

/** The keys in `sessionStorage`. */
const SERVER = "pywebmcp:server";
const TOOL_HOST = "pywebmcp:tool-host";

/**
 * Frames share the tab's storage, and would each start an interpreter. Where storage is blocked or full, Python
 * starts on demand.
 * @param {(storage: Storage) => void} use
 */
function withStorage(use) {
  try {
    if (top === window) use(sessionStorage);
  } catch {}
}

/**
 * @param {boolean} usesServer
 * @param {boolean} usesToolHost
 */
export const rememberCall = (usesServer, usesToolHost) =>
  withStorage((storage) => {
    if (usesServer) storage[SERVER] = 1;
    if (usesToolHost) storage[TOOL_HOST] = 1;
  });

export const startEarly = () =>
  withStorage((storage) => {
    if (storage[TOOL_HOST] && python.hasTools) {
      python.needsToolHost = true;
      // The console shows a failure.
      const ignore = () => {};
      const promise = { resolve: ignore, reject: ignore };
      loadRuntime().then((runtime) => runtime.request({ type: "run_files" }, {}, promise), ignore);
    }
    if (storage[SERVER]) startPython();
  });
