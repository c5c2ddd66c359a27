// Limits the retries of a failed download, so that a file that is gone for good costs little.

const MAX_RETRIES = 20;
const PERIOD_MS = 60_000;
/** Clients are told of the tools that arrive later than this. */
const MAX_WAIT_MS = 15_000;

export class Retries {
  /** @type {number[]} */
  #times = [];
  /** @type {Promise<unknown> | undefined} */
  #underWay;

  /** Retries that no request waits for stop at half of the limit, which leaves the rest for those that do. */
  get hasSpare() {
    return this.#recentTimes().length < MAX_RETRIES / 2;
  }

  /**
   * Make an attempt, or share the one that is under way. It never rejects.
   * @param {() => Promise<unknown>} attempt
   */
  async run(attempt) {
    this.#times = this.#recentTimes();
    if (!this.#underWay && this.#times.length < MAX_RETRIES) {
      this.#times.push(Date.now());
      this.#underWay = new Promise((resolve) => {
        const timer = setTimeout(resolve, MAX_WAIT_MS);
        const end = () => {
          clearTimeout(timer);
          this.#underWay = undefined;
          resolve(undefined);
        };
        attempt().then(end, end);
      });
    }
    await this.#underWay;
  }

  #recentTimes() {
    return this.#times.filter((time) => Date.now() - time < PERIOD_MS);
  }
}
