// Notices when an interpreter can no longer be used. Pyodide has no public hook for any of this.

import { messageOf } from "../errors.js";

/** If the memory cannot grow by even this much, Python could not answer anything, not even with an error. */
const SMALL_ALLOCATION_BYTES = 16 * 2 ** 20;

/** @param {any} error what Pyodide reports as fatal */
function describe(error) {
  if (error?.name === "Exit") return `exit status ${error.status}`;
  const [message] = messageOf(error).split("\n");
  // C's `abort` is wasm's `unreachable` instruction.
  return message.includes("unreachable") ? "abort() was called" : message;
}

export class CrashWatcher {
  /** @type {(cause: string) => void} */
  listener = () => {};
  #hasCrashed = false;
  /** @type {any} */
  #module;

  /**
   * Call this before the wasm is instantiated.
   * @param {any} env its imports
   */
  watchMemory(env) {
    const resizeHeap = env.emscripten_resize_heap;
    env.emscripten_resize_heap = (/** @type {number} */ size) => {
      if (resizeHeap(size)) return true;
      const missing = (size >>> 0) - this.#module?.HEAP8.length;
      if (missing < SMALL_ALLOCATION_BYTES) this.#report("out of memory");
      return false;
    };
  }

  /** @param {any} pyodide */
  watchFatalErrors(pyodide) {
    this.#module = pyodide._module;
    pyodide._api.on_fatal = (/** @type {unknown} */ error) => this.#report(describe(error));
  }

  /**
   * The page may use the hook too, and what the page's own callbacks do after a crash is its affair.
   * @param {any} api its Pyodide's `_api`
   */
  watchOwnPyodide(api) {
    const pagesHook = api.on_fatal;
    api.on_fatal = (/** @type {unknown} */ error) => {
      this.listener(describe(error));
      pagesHook?.(error);
    };
  }

  /** @param {string} cause */
  #report(cause) {
    if (this.#hasCrashed) return;
    this.#hasCrashed = true;
    // The page still holds this interpreter's timers, listeners and observers, and each call of one passes here.
    this.#module.callPyObject = () => {};
    this.#module.callPyObjectMaybePromising = async () => {};
    this.listener(cause);
  }
}
