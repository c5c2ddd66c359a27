// Lets one interpreter read and fill the forms of many frames. The frame that lists them lends its own.

/** @import { Frame } from "../frames.js" */
/** @import { LoaderApi, Loan, Runtime } from "../types.js" */
/** @import { PageInterpreter } from "../runtime/interpreter.js" */
/** @import { ServerConnection } from "../server/connection.js" */

import { FormServer } from "./form-server.js";

const STOPPED = "The Python that read the form stopped. The work may or may not have been done.";

/** @param {any} frameWindow */
const versionIn = (frameWindow) => frameWindow.__pywebmcp?.version;

/** The lister's side. */
export class Lender {
  #leaving = new AbortController();
  #loader;
  #server;
  #pageInterpreter;

  /**
   * @param {LoaderApi} loader
   * @param {ServerConnection} server
   * @param {PageInterpreter} pageInterpreter
   */
  constructor(loader, server, pageInterpreter) {
    this.#loader = loader;
    this.#server = server;
    this.#pageInterpreter = pageInterpreter;
    // A page in the back/forward cache comes back with its frames and its interpreter.
    addEventListener("pagehide", ({ persisted }) => persisted || this.#leaving.abort());
  }

  /** @returns {Loan | undefined} */
  loan() {
    const { running, crashSignal } = this.#pageInterpreter;
    if (!running || !this.#server.isConnected) return undefined;
    return { interpreter: running.interpreter, leaving: this.#leaving.signal, crashed: crashSignal };
  }

  /**
   * `frame.completeList()`, with this document's Python reading the forms if it can. It never rejects.
   * @param {Frame} frame
   */
  async completeList(frame) {
    if (frame === this.#loader.thisFrame) return frame.completeList();
    const listening = new AbortController();
    let isGone = false;
    try {
      const isSameVersion = versionIn(frame.window) === versionIn(window);
      if (frame.window.closed || /** @type {any} */ (frame.window).__pywebmcp.frame() !== frame) return;
      // The promises of a frame that has gone never settle.
      const gone = new Promise((resolve) => {
        const onPageHide = (/** @type {PageTransitionEvent} */ { persisted }) => {
          isGone = !persisted;
          if (isGone) resolve(undefined);
        };
        frame.window.addEventListener("pagehide", onPageHide, { signal: listening.signal });
      });
      if (isSameVersion) {
        /** @type {Promise<Runtime | undefined>} */
        const loaded = new Promise((resolve) => frame.loadRuntime().then(resolve, () => resolve(undefined)));
        // The page's own Pyodide may never start.
        if (!this.loan() && !this.#loader.python.isHosted) await this.#loader.untilServing();
        const runtime = await Promise.race([gone, loaded]);
        const loan = this.loan();
        if (loan && !isGone && frame.needsPython() && !runtime?.isConnected) runtime?.borrow(loan);
      }
      if (!isGone) await Promise.race([gone, new Promise((resolve) => frame.completeList().then(resolve))]);
    } catch (error) {
      // A frame that has navigated to another origin cannot be read, and has no tools for us.
      if (!(error instanceof DOMException && error.name === "SecurityError")) reportError(error);
    } finally {
      listening.abort();
    }
  }
}

/** The side of the frame that has the forms. */
export class Borrower {
  /** Set while a borrowed interpreter reads the forms. @type {FormServer | undefined} */
  server;
  #loader;
  #ownServer;
  #lender;
  #pageObjects;

  /**
   * @param {LoaderApi} loader
   * @param {ServerConnection} ownServer
   * @param {Lender} lender this document's own
   * @param {() => object} pageObjects
   */
  constructor(loader, ownServer, lender, pageObjects) {
    this.#loader = loader;
    this.#lender = lender;
    this.#ownServer = ownServer;
    this.#pageObjects = pageObjects;
  }

  /** @param {Loan} loan */
  borrow({ interpreter, leaving, crashed }) {
    const { installation } = this.#loader.page;
    if (!installation?.serves || this.server) return;
    const server = new FormServer(this.#loader, this.#ownServer);
    const listening = new AbortController();
    const options = { signal: listening.signal };
    const disconnect = () => {
      listening.abort();
      this.server = undefined;
      server.disconnect(STOPPED);
    };
    const stop = () => {
      server.interrupt();
      server.cleanup();
      disconnect();
    };
    // If this document's server started during the loan, it left the forms alone.
    const takeOver = () => {
      const own = this.#lender.loan();
      if (own && own.interpreter !== interpreter) this.borrow(own);
    };
    installation.abortController.signal.addEventListener("abort", stop, options);
    addEventListener("pagehide", ({ persisted }) => (persisted ? server.interrupt() : stop()), options);
    for (const [signal, end] of /** @type {const} */ ([
      [leaving, stop],
      [crashed, disconnect],
    ])) {
      const onAbort = () => {
        end();
        queueMicrotask(() => this.#loader.page.installation === installation && takeOver());
      };
      signal.addEventListener("abort", onAbort, options);
    }
    // Python asks whether another reads the forms, so this server is named only once it has started.
    server.start(interpreter, this.#pageObjects());
    this.server = server;
  }
}
