// The interpreter on the page's thread: the bundle's, or the page's own.

/** @import { Interpreter, LoaderApi, RunningInterpreter, Stage } from "../types.js" */

export class PageInterpreter {
  /** @type {RunningInterpreter | undefined} */
  running;
  /** @type {(running: RunningInterpreter) => void} */
  #onProvided = () => {};
  /** @type {Promise<RunningInterpreter>} */
  #provided = new Promise((resolve) => {
    this.#onProvided = resolve;
  });
  #loader;

  /** @param {LoaderApi} loader */
  constructor(loader) {
    this.#loader = loader;
  }

  /**
   * Use the page's own interpreter, which has its whole library and so needs no bundle.
   * @param {Interpreter} interpreter
   */
  provide(interpreter) {
    this.running ??= { interpreter };
    this.#onProvided(this.running);
    return this.running;
  }

  /**
   * Return the interpreter, once it has started. After a failure, the next call tries again.
   * @param {Stage[]} stages those that the caller expects to load
   * @returns {Promise<RunningInterpreter>}
   */
  async start(stages) {
    const { python, loadModule } = this.#loader;
    if (python.pageInterpreter) return this.provide(python.pageInterpreter);
    if (python.isHosted) return this.#provided;
    this.running ??= /** @type {RunningInterpreter} */ (await loadModule(BOOT_PATH, stages));
    return this.running;
  }
}
