// Notices when an interpreter can no longer be used.

import { messageOf } from "../errors.js";
import { disableCallbacks, memoryBytes, onFatalError, onMemoryRefused } from "./pyodide-internals.js";

/** If the memory cannot grow by even this much, Python could not answer anything, not even with an error. */
const SMALL_ALLOCATION_BYTES = 16 * 2 ** 20;

/** @param {any} error what Pyodide reports as fatal */
function describe(error) {
  if (error?.name === "Exit") return `exit status ${error.status}`;
  const [message] = messageOf(error).split("\n");
  // C's `abort` is wasm's `unreachable` instruction.
  return message.includes("unreachable") ? "abort() was called" : message;
}

/**
 * @param {any} pyodide
 * @param {(cause: string) => void} listener
 */
export const watchForCrash = (pyodide, listener) =>
  onFatalError(pyodide, (error) => listener(describe(error)));

/** For the bundle's interpreter, which also notices a lack of memory, and is silenced after a crash. */
export class CrashWatcher {
  /** @type {(cause: string) => void} */
  listener = () => {};
  #hasCrashed = false;
  /** @type {any} */
  #pyodide;

  /** @param {WebAssembly.Imports} imports those of the wasm, before it is instantiated */
  watchMemory(imports) {
    onMemoryRefused(imports, (wantedBytes) => {
      if (this.#pyodide && wantedBytes - memoryBytes(this.#pyodide) < SMALL_ALLOCATION_BYTES) {
        this.#report("out of memory");
      }
    });
  }

  /** @param {any} pyodide */
  watchFatalErrors(pyodide) {
    this.#pyodide = pyodide;
    watchForCrash(pyodide, (cause) => this.#report(cause));
  }

  /** @param {string} cause */
  #report(cause) {
    if (this.#hasCrashed) return;
    this.#hasCrashed = true;
    // The page still holds this interpreter's timers, listeners and observers.
    disableCallbacks(this.#pyodide);
    this.listener(cause);
  }
}
