// The interpreter on the page's thread: the bundle's, or the page's own.

/** @import { Boot, Interpreter, LoaderApi, RunningInterpreter, Stage } from "../types.js" */

import { watchForCrash } from "../boot/crashes.js";
import { RestartLimit } from "./restart-limit.js";

export class PageInterpreter {
  /** @type {RunningInterpreter | undefined} */
  running;
  /** @type {(running: RunningInterpreter) => void} */
  #onProvided = () => {};
  /** @type {Promise<RunningInterpreter>} */
  #provided = new Promise((resolve) => {
    this.#onProvided = resolve;
  });
  /** @type {Promise<RunningInterpreter> | undefined} */
  #booted;
  #crashed = new AbortController();
  #restartLimit = new RestartLimit();
  /** Why the page's own interpreter, which cannot be replaced, is gone. @type {string | undefined} */
  #lostForGood;
  #loader;
  #onCrash;

  /**
   * @param {LoaderApi} loader
   * @param {(cause: string, canRestart: boolean) => void} onCrash
   */
  constructor(loader, onCrash) {
    this.#loader = loader;
    this.#onCrash = onCrash;
  }

  /** Aborts when the present interpreter crashes, or the next one if there is none. */
  get crashSignal() {
    return this.#crashed.signal;
  }

  /**
   * Use the page's own interpreter, which has its whole library and so needs no bundle.
   * @param {Interpreter} interpreter
   */
  provide(interpreter) {
    if (this.#lostForGood) throw Error(this.#lostForGood);
    if (!this.running) {
      this.running = { interpreter };
      watchForCrash(interpreter.pyodide_api(), (cause) => this.#crash(cause, false));
    }
    this.#onProvided(this.running);
    return this.running;
  }

  /**
   * Return the interpreter, once it has started. After a failure, the next call tries again.
   * @param {Stage[]} stages those that the caller expects to load
   * @returns {Promise<RunningInterpreter>}
   */
  async start(stages) {
    const { python } = this.#loader;
    if (python.pageInterpreter) return this.provide(python.pageInterpreter);
    if (python.usesPagePyodide) return this.#provided;
    this.#booted ??= this.#boot(stages).catch((error) => {
      this.#booted = undefined;
      throw error;
    });
    return this.#booted;
  }

  /** @param {Stage[]} stages */
  async #boot(stages) {
    this.#restartLimit.check();
    /** @type {Boot} */
    const boot = await this.#loader.loadModule(BOOT_PATH);
    this.running = await boot(stages, this.#loader.site);
    this.running.onCrash?.((cause) => this.#crash(cause, true));
    return this.running;
  }

  /**
   * @param {string} detail
   * @param {boolean} canRestart
   */
  #crash(detail, canRestart) {
    const cause = `it crashed (${detail})`;
    const crashed = this.#crashed;
    this.#crashed = new AbortController();
    this.running = this.#booted = undefined;
    this.#restartLimit.recordCrash(cause);
    if (!canRestart) this.#lostForGood = `The page's own Python is gone, because ${cause}. Reload the page.`;
    this.#onCrash(this.#lostForGood ?? cause, canRestart);
    crashed.abort();
  }
}
