// All that the loader uses of Pyodide's and Emscripten's private API, apart from the stack (stack-limit.js).
// tests/build/test_private_apis.py checks each name against the pinned Pyodide.

/**
 * Import a module before `loadPyodide` has finished. A failure is ignored.
 * @param {any} module Emscripten's
 * @param {string} name
 */
export const importEarly = (module, name) => module.API.rawRun(`__import__("${name}")`);

/**
 * Call back after a fatal error. A hook that the page has set on its own Pyodide still runs.
 * @param {any} pyodide
 * @param {(error: unknown) => void} listener
 */
export function onFatalError({ _api: api }, listener) {
  const earlierHook = api.on_fatal;
  api.on_fatal = (/** @type {unknown} */ error) => {
    listener(error);
    earlierHook?.(error);
  };
}

/**
 * Call back when the memory cannot grow. This must come before the wasm is instantiated.
 * @param {any} imports the wasm's
 * @param {(wantedBytes: number) => void} listener
 */
export function onMemoryRefused({ env }, listener) {
  const resizeHeap = env.emscripten_resize_heap;
  env.emscripten_resize_heap = (/** @type {number} */ size) => {
    if (resizeHeap(size)) return true;
    listener(size >>> 0);
    return false;
  };
}

/**
 * @param {any} pyodide
 * @returns {number}
 */
export const memoryBytes = (pyodide) => pyodide._module.HEAP8.length;

/**
 * Make every call of a Python function from JavaScript do nothing.
 * @param {any} pyodide
 */
export function disableCallbacks({ _module: module }) {
  module.callPyObject = () => {};
  module.callPyObjectMaybePromising = async () => {};
}
