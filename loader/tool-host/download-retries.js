// Decides which requests retry a failed download, so that a file that is gone for good costs little.

const MAX_PAUSE_MS = 30_000;
/** If an attempt takes longer than this and changes nothing, requests do not wait for the next one. */
const SLOW_FAILURE_MS = 5000;
/** No request waits longer for an attempt. Clients are told of the tools that arrive later. */
const MAX_WAIT_MS = 15_000;

/** Allows some attempts at once, and then pauses for twice as long after each. */
class Backoff {
  #attempts = 0;
  #lastAttempt = 0;
  #freeAttempts;

  /** @param {number} freeAttempts */
  constructor(freeAttempts) {
    this.#freeAttempts = freeAttempts;
  }

  /** Count an attempt, if one is allowed now. */
  take() {
    const excess = this.#attempts - this.#freeAttempts;
    const pause = excess < 0 ? 0 : Math.min(1000 * 2 ** excess, MAX_PAUSE_MS);
    if (performance.now() - this.#lastAttempt < pause) return false;
    this.#attempts++;
    this.#lastAttempt = performance.now();
    return true;
  }
}

export class DownloadRetries {
  // Calls to other tools must not use up the attempts of the requests that need the file.
  #needed = new Backoff(8);
  #incidental = new Backoff(3);
  /** What requests wait for while an attempt is under way. @type {Promise<unknown> | undefined} */
  #attempt;
  #wasSlow = false;
  #failure;
  #retry;

  /**
   * @param {() => string} failure describes the failed downloads, and is empty if there is none to retry
   * @param {() => Promise<unknown>} retry
   */
  constructor(failure, retry) {
    this.#failure = failure;
    this.#retry = retry;
  }

  /** For a request whose answer depends on the file. It never rejects. */
  async retryAndWait() {
    this.#begin(this.#needed);
    if (!this.#wasSlow) await this.#attempt;
  }

  /** For any other request. */
  retryInBackground = () => this.#begin(this.#incidental);

  /** @param {Backoff} backoff */
  #begin(backoff) {
    const failure = this.#failure();
    if (this.#attempt || !failure || !backoff.take()) return;
    const began = performance.now();
    this.#attempt = new Promise((resolve) => {
      const timer = setTimeout(resolve, MAX_WAIT_MS);
      const end = () => {
        clearTimeout(timer);
        this.#attempt = undefined;
        this.#wasSlow = this.#failure() === failure && performance.now() - began > SLOW_FAILURE_MS;
        resolve(undefined);
      };
      // The microtask leaves Python's stack.
      Promise.resolve().then(this.#retry).then(end, end);
    });
  }
}
