// The time limit of one call to a Python tool. It runs from when Python begins the call.

/** A longer delay would overflow, and fire at once. */
const MAX_DELAY_MS = 2 ** 31 - 1;

export class TimeLimit {
  seconds = Number.POSITIVE_INFINITY;
  hasPassed = false;
  #controller = new AbortController();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {AbortSignal | undefined} */
  #callerSignal;
  #onCallerAbort = () => this.#controller.abort(this.#callerSignal?.reason);

  /**
   * Return a signal that aborts with the caller's, or when the time is up.
   * @param {AbortSignal} [callerSignal]
   */
  follow(callerSignal) {
    callerSignal?.throwIfAborted();
    this.#callerSignal = callerSignal;
    callerSignal?.addEventListener("abort", this.#onCallerAbort);
    return this.#controller.signal;
  }

  /** @param {number} seconds */
  start(seconds) {
    this.seconds = seconds;
    const expire = () => {
      this.hasPassed = true;
      this.#controller.abort();
    };
    this.#timer = setTimeout(expire, Math.min(seconds * 1000, MAX_DELAY_MS));
  }

  clear() {
    clearTimeout(this.#timer);
    this.#callerSignal?.removeEventListener("abort", this.#onCallerAbort);
  }
}
