// Keeps a page from starting interpreters as fast as they crash.

const MAX_CRASHES = 5;
const PERIOD_SECONDS = 60;

export class RestartLimit {
  /** The latest crashes, oldest first. @type {{time: number, cause: string}[]} */
  #crashes = [];

  /** @param {string} cause */
  recordCrash(cause) {
    this.#crashes = [...this.#crashes, { time: Date.now(), cause }].slice(-MAX_CRASHES);
  }

  /** Throw if no interpreter may start now. */
  check() {
    if (this.#crashes.length < MAX_CRASHES) return;
    const wait = Math.ceil(PERIOD_SECONDS - (Date.now() - this.#crashes[0].time) / 1000);
    if (wait <= 0) return;
    throw Error(
      `It stopped ${MAX_CRASHES} times in ${PERIOD_SECONDS} seconds, last because ` +
        `${this.#crashes.at(-1)?.cause}. Try again in ${wait} seconds.`,
    );
  }
}
