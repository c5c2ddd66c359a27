// Holds the requests that a tools file makes before the server is there. They cannot wait until it serves,
// since that waits for the file.

/** @import { LoaderApi } from "../types.js" */

export class EarlyRequests {
  /** @type {Set<() => void>} */
  #waiting = new Set();
  #loader;

  /** @param {LoaderApi} loader */
  constructor(loader) {
    this.#loader = loader;
  }

  /**
   * Start the server, and deliver the request once it is connected.
   * @param {() => void} deliver
   * @param {(error: Error) => void} reject
   */
  async add(deliver, reject) {
    this.#waiting.add(deliver);
    await this.#loader.untilServing();
    if (this.#waiting.delete(deliver)) reject(Error("pywebmcp: Python could not start."));
  }

  onServerConnected() {
    for (const deliver of this.#waiting) deliver();
    this.#waiting.clear();
  }
}
