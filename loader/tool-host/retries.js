// Limits the retries of a failed download, so that a file that is gone for good costs little.

const MAX_RETRIES = 10;
const PERIOD_MS = 30_000;
/** Clients are told of the tools that arrive later than this. */
const MAX_WAIT_MS = 15_000;

export class Retries {
  /** @type {number[]} */
  #times = [];
  /** @type {Promise<unknown> | undefined} */
  #underWay;

  /**
   * Make an attempt, or share the one that is under way. It never rejects.
   * @param {() => Promise<unknown>} attempt
   */
  async run(attempt) {
    this.#times = this.#times.filter((time) => Date.now() - time < PERIOD_MS);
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
}
