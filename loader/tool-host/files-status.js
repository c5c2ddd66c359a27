// What one tool host says of its tools files. The time limit is kept here, since Python may be too busy to.

/** @import { Answer, FileFailure, FilesStatus as StatusMessage, FromToolHost, ToToolHost } from "../protocol.js" */
/** @import { Registration } from "../types.js" */
/** @import { Channel } from "../runtime/channel.js" */

import { failure, valueIn } from "../runtime/answers.js";
import { fileName } from "./tools-files.js";

/** tool_host/failures.py has the same number, for its message. */
const TIME_LIMIT_SECONDS = 20;
/** How long Python has to notice that the time is up. */
const GRACE_MS = 1000;

const UNFINISHED = ["download", "waiting", "overdue"];

/** @type {(blocker: FileFailure) => Answer} */
const blockedBy = ({ detail }) => ({ ...failure("AuthorError", detail), id: 0 });

export class FilesStatus {
  /** Set while a file is past its time and holds a worker's thread. @type {FileFailure | undefined} */
  blocker;
  /** @type {FileFailure[]} */
  #reported = [];
  /** @type {string | null} */
  #runningUrl = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {Set<(answer: Answer) => void>} */
  #onBlocked = new Set();
  #isInPageCall = false;
  #openPageCalls = 0;
  #channel;
  #onChange;

  /**
   * @param {Channel<ToToolHost, FromToolHost>} channel
   * @param {() => void} onChange
   */
  constructor(channel, onChange) {
    this.#channel = channel;
    this.#onChange = onChange;
  }

  get failures() {
    const { blocker } = this;
    return blocker ? [...this.#reported.filter(({ url }) => url !== blocker.url), blocker] : this.#reported;
  }

  get isRunning() {
    return this.#runningUrl !== null && !this.blocker;
  }

  get canRetry() {
    return !this.blocker && this.#reported.some(({ kind }) => kind === "download");
  }

  /** Whether a file may be waiting for a function of the page. */
  get isAwaitingPage() {
    return this.isRunning && this.#openPageCalls > 0;
  }

  /**
   * Whether a file that has yet to end may declare what a placeholder stands for.
   * @param {Registration} placeholder
   */
  mayDeclare({ fileUrl }) {
    return this.failures.some(({ kind, url }) => UNFINISHED.includes(kind) && (fileUrl ?? url) === url);
  }

  /** Whether the code on the stack was called by the running file, and so must not wait for the files. */
  isCalledByFile() {
    if (!this.isRunning) return false;
    let isInFile = this.#isInPageCall;
    this.#channel.request({ type: "is_in_file" }, (answer) => {
      isInFile ||= answer.type === "result" && valueIn(answer);
    });
    return isInFile;
  }

  /**
   * Run a function for `page.call`.
   * @param {() => unknown} callback
   */
  async runPageCall(callback) {
    this.#openPageCalls++;
    try {
      return await this.#markStack(callback);
    } finally {
      this.#openPageCalls--;
    }
  }

  /**
   * Send a request and return its answer, which is an error once a file is found to block the worker.
   * @param {Parameters<Channel<ToToolHost, FromToolHost>["request"]>[0]} message
   * @returns {Promise<Answer>}
   */
  request(message) {
    return new Promise((resolve) => {
      if (this.blocker) return resolve(blockedBy(this.blocker));
      this.#onBlocked.add(resolve);
      this.#channel.request(message, (answer) => {
        this.#onBlocked.delete(resolve);
        resolve(answer);
      });
    });
  }

  /** @param {StatusMessage} message */
  receive({ runningUrl, failures }) {
    this.#reported = failures;
    if (runningUrl !== this.#runningUrl) {
      this.close();
      this.#runningUrl = runningUrl;
      if (runningUrl) this.#timer = setTimeout(() => this.#expire(runningUrl), TIME_LIMIT_SECONDS * 1000);
    }
    this.#onChange();
  }

  /** Stop keeping the time. */
  close() {
    clearTimeout(this.#timer);
    this.#runningUrl = null;
    this.blocker = undefined;
  }

  /** @param {() => unknown} callback */
  #markStack(callback) {
    this.#isInPageCall = true;
    try {
      return callback();
    } finally {
      this.#isInPageCall = false;
    }
  }

  /** @param {string} url */
  #expire(url) {
    this.#timer = setTimeout(() => this.#block(url), GRACE_MS);
    this.#channel.send({ type: "file_overdue", url });
  }

  /**
   * The worker is left to run, since the file may only be slow, as a large import is on a phone.
   * @param {string} url
   */
  #block(url) {
    const cause = `has kept Python busy for over ${TIME_LIMIT_SECONDS} seconds.`;
    const detail = `${url} ${cause} Until it ends or awaits, only JavaScript tools are served.`;
    this.blocker = { url, kind: "overdue", summary: `${fileName(url)} ${cause}`, detail };
    console.error(`pywebmcp: ${detail}`);
    for (const resolve of this.#onBlocked) resolve(blockedBy(this.blocker));
    this.#onBlocked.clear();
    this.#onChange();
  }
}
