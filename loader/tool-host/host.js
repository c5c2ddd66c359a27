// One tool host as the loader sees it, from its start until it is lost.

/** @import { Answer, FileFailure, FilesStatus, ToolHostRequest, ToolHostService } from "../protocol.js" */
/** @import { LoaderApi, Registration, Runtime, WithoutId } from "../types.js" */
/** @import { ServerConnection } from "../server/connection.js" */

import { logProblem } from "../problems.js";
import { failure, valueIn } from "../runtime/answers.js";
import { rememberCallProblem } from "../runtime/call-problems.js";
import { unknownMessage } from "../runtime/channel.js";
import { ProviderConnection } from "../runtime/provider.js";
import { removePlaceholders } from "./placeholders.js";
import { fileName, toolsFileUrls } from "./tools-files.js";

/** browser/console.py begins each warning and error with this. Other text is what a tool printed. */
const LOG_PREFIX = "pywebmcp: ";
/** How long Python has to say that a file is overdue. */
const GRACE_MS = 1000;
/** After these failures a file may yet declare its tools. */
const UNFINISHED = ["download", "waiting", "overdue"];

/** @type {(blocker: FileFailure) => Answer} */
const blockedBy = ({ detail }) => ({ ...failure("AuthorError", detail), id: 0 });

export class ToolHost {
  isConnected = false;
  /** The first `run_files` has its answer. */
  hasRunFiles = false;
  /** `WebMCP.start()` has been told of the files' failures. */
  hasReportedFailures = false;
  /** It was started because another was lost, and not for a request. */
  isReplacement = false;
  /** Set while a file is past its time and holds a worker's thread. @type {FileFailure | undefined} */
  blocker;
  /** @type {((error?: Error) => void) | undefined} */
  #settle;
  /** Resolves once each file has ended or is overdue, or the host is blocked or lost. @type {Promise<void>} */
  ready = new Promise((resolve, reject) => {
    this.#settle = (error) => (error ? reject(error) : resolve());
  });
  /** @type {FileFailure[]} */
  #failures = [];
  /** @type {string | null} */
  #runningUrl = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #blockTimer;
  /** @type {Set<(answer: Answer) => void>} */
  #openRequests = new Set();
  #isInPageCall = false;
  #isLost = false;
  #loader;

  /**
   * @param {LoaderApi} loader
   * @param {ServerConnection} server
   * @param {Runtime["invokePlaceholder"]} invokePlaceholder
   */
  constructor(loader, server, invokePlaceholder) {
    this.#loader = loader;
    this.provider = new ProviderConnection(loader, server, "python", {
      ready: (registration) => server.isRequestedByFile(registration) || this.ready,
      invokePlaceholder,
      isBlocked: () => !!this.blocker,
      runPageCall: (callback) => this.#runPageCall(callback),
      receive: (message) => this.#receive(message),
    });
  }

  get isStarting() {
    return !!this.#settle || this.#isRunningFile;
  }

  get failures() {
    const { blocker } = this;
    return blocker ? [...this.#failures.filter(({ url }) => url !== blocker.url), blocker] : this.#failures;
  }

  get canRetry() {
    return this.hasRunFiles && !this.blocker && this.#failures.some(({ kind }) => kind === "download");
  }

  get #isRunningFile() {
    return this.#runningUrl !== null && !this.blocker;
  }

  /**
   * Python is at the port, so run the files for the first time.
   * @param {Record<string, string>} [contents]
   */
  async connect(contents) {
    this.isConnected = this.#loader.python.hasStartedFiles = true;
    const urls = toolsFileUrls(this.#loader);
    await this.provider.channel.requestAsync({ type: "run_files", urls, retryErrors: false, contents });
    if (this.#isLost) return;
    this.hasRunFiles = true;
    this.#removeUndeclared();
    this.#endStart();
  }

  /** @param {boolean} retryErrors whether the files that raised run again, beside those that did not arrive */
  retryFiles(retryErrors) {
    return this.request({ type: "run_files", urls: [], retryErrors });
  }

  /**
   * Send a request and return its answer, which is an error once a file is found to block the worker.
   * @param {WithoutId<ToolHostRequest>} message
   * @returns {Promise<Answer>}
   */
  request(message) {
    return new Promise((resolve) => {
      if (this.blocker) return resolve(blockedBy(this.blocker));
      this.#openRequests.add(resolve);
      this.provider.channel.request(message, (answer) => {
        this.#openRequests.delete(resolve);
        resolve(answer);
      });
    });
  }

  /** Whether the code on the stack was called by the running file, and so must not wait for the files. */
  isCalledByFile() {
    if (!this.#isRunningFile) return false;
    let isInFile = this.#isInPageCall;
    this.provider.channel.request({ type: "is_in_file" }, (answer) => {
      isInFile ||= answer.type === "result" && valueIn(answer);
    });
    return isInFile;
  }

  /**
   * @param {string} message the error for the requests that it had begun
   * @param {number[]} notBegun
   * @param {Error} [startError] for those who wait for `ready`. Without one, they go on to the next host.
   */
  disconnect(message, notBegun, startError) {
    this.#isLost = true;
    this.#setRunning(null);
    this.provider.disconnect(message, notBegun);
    this.#endStart(startError);
  }

  /** @param {Error} [error] */
  #endStart(error) {
    this.#settle?.(error);
    this.#settle = undefined;
  }

  /** @param {ToolHostService} message */
  #receive(message) {
    switch (message.type) {
      case "console":
        if (message.text.startsWith(LOG_PREFIX)) {
          const traceId = this.provider.traceIdOf(message.callId);
          rememberCallProblem(traceId, message.level, message.text.slice(LOG_PREFIX.length));
        }
        return console[message.level](message.text);
      case "files_status":
        return this.#onFilesStatus(message);
      case "ping":
        return this.provider.channel.send({ type: "result", id: message.id });
      default:
        return unknownMessage(message);
    }
  }

  /** @param {FilesStatus} message */
  #onFilesStatus({ runningUrl, timeLimit, failures }) {
    this.#failures = failures;
    if (runningUrl !== this.#runningUrl) this.#setRunning(runningUrl, timeLimit);
    if (this.hasRunFiles) this.#removeUndeclared();
  }

  /** @param {string | null} url */
  #setRunning(url, timeLimit = 0) {
    clearTimeout(this.#blockTimer);
    this.#runningUrl = url;
    this.blocker = undefined;
    if (url) this.#blockTimer = setTimeout(() => this.#block(url, timeLimit), timeLimit * 1000 + GRACE_MS);
  }

  /**
   * Python is too busy to say that a file is overdue. The worker is left to run, since the file may only be
   * slow, as a large import is on a phone.
   * @param {string} url
   * @param {number} timeLimit
   */
  #block(url, timeLimit) {
    const cause = `has kept Python busy for over ${timeLimit} seconds.`;
    const detail = `${url} ${cause} Until it ends or awaits, only JavaScript tools are served.`;
    this.blocker = { url, kind: "overdue", summary: `${fileName(url)} ${cause}`, detail };
    logProblem("error", detail);
    for (const resolve of this.#openRequests) resolve(blockedBy(this.blocker));
    this.#openRequests.clear();
    this.#endStart();
  }

  /** Remove the placeholders that no file can still declare. */
  #removeUndeclared() {
    /** @param {Registration} placeholder */
    const mayBeDeclared = ({ fileUrl }) =>
      this.#failures.some(({ kind, url }) => UNFINISHED.includes(kind) && (fileUrl ?? url) === url);
    removePlaceholders(this.#loader, mayBeDeclared);
  }

  /** @param {() => unknown} callback a function that Python runs with `page.call` */
  #runPageCall(callback) {
    this.#isInPageCall = true;
    try {
      return callback();
    } finally {
      this.#isInPageCall = false;
    }
  }
}
