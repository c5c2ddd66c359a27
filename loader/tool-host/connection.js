// Starts a tool host on the thread that the tag names, and another if that one is lost.

/** @import { Answer, Callback, FileFailure } from "../protocol.js" */
/** @import { Call, ConnectToWorker, HostLoss, LoaderApi, Registration } from "../types.js" */
/** @import { RunningInterpreter, ToolHostRequest } from "../types.js" */
/** @import { PageInterpreter } from "../runtime/interpreter.js" */
/** @import { ServerConnection } from "../server/connection.js" */

import { messageOf } from "../errors.js";
import { logProblem } from "../problems.js";
import { failure, hasNotBegun, toCallResult } from "../runtime/answers.js";
import { RestartLimit } from "../runtime/restart-limit.js";
import { ToolHost } from "./host.js";
import { removePlaceholders } from "./placeholders.js";
import { Retries } from "./retries.js";
import { readThread } from "./thread.js";
import { fileName, packageIndexUrl, toolsFileUrls } from "./tools-files.js";

export class ToolHostConnection {
  /** @type {ToolHost | undefined} */
  #host;
  /** Why the last host did not start: a download failed, or a file crashed it. @type {FileFailure | undefined} */
  #startFailure;
  #retries = new Retries();
  #hasSuggestedRecording = false;
  #workerRestartLimit = new RestartLimit();
  #urls;
  #loader;
  #server;
  #interpreter;

  /**
   * @param {LoaderApi} loader
   * @param {ServerConnection} server
   * @param {PageInterpreter} interpreter
   */
  constructor(loader, server, interpreter) {
    this.#loader = loader;
    this.#server = server;
    this.#interpreter = interpreter;
    this.#urls = toolsFileUrls(loader);
    // For the bridge. The server's own state does not show this.
    /** @type {any} */ (window).__pywebmcp.isToolHostStarting = () => this.isStarting;
    this.#retryOnCalls();
  }

  get isStarting() {
    return !!this.#host?.isStarting;
  }

  /** Running the files again would only crash again, so that waits for a request that needs them. */
  get haveFilesCrashed() {
    return !this.#host && this.#startFailure?.kind === "error";
  }

  /** The files that are not served now and the refused declarations, with their tracebacks. */
  get failures() {
    return this.#startFailure ? [this.#startFailure] : (this.#host?.failures ?? []);
  }

  /** What a caller is told. An exception's message could hold the page's private data, so it stays in the console. */
  get failureSummary() {
    const causes = [...new Set(this.failures.map(({ summary }) => summary))].join(" ");
    return causes && `A tools file failed: ${causes} The page's console has the details.`;
  }

  isCalledByFile() {
    return !!this.#host?.isCalledByFile();
  }

  /** Register what the build recorded, and say whether that stands for every file. */
  async useRecords() {
    const records = await this.#loader.loadRecords();
    if (records && !this.#loader.python.hasStartedFiles) this.#server.setInstructions(records.instructions);
    return !!records?.register();
  }

  /** Resolves once a list would have all the Python tools that it can have. It never rejects. */
  async registerTools() {
    const hasSource = this.#urls.length || this.#loader.python.usesPagePyodide;
    if (!hasSource || this.isCalledByFile() || (await this.useRecords()) || this.haveFilesCrashed) return;
    await (this.#canRetry ? this.#retry() : this.start().catch(() => {}));
  }

  /**
   * Resolves once the tools files have run. It rejects only if Python cannot start, which the console shows.
   * @returns {Promise<ToolHost>}
   */
  async start() {
    for (;;) {
      const host = this.#host ?? this.#launch();
      await host.ready;
      if (host === this.#host) return host;
    }
  }

  /** Run again every file that failed, whatever the cause. It rejects only if Python cannot start. */
  async retryFiles() {
    await (this.#host?.hasRunFiles ? this.#host.retryFiles(true) : this.start());
  }

  /**
   * Start the tool host at once, in an interpreter on the page's thread.
   * @param {RunningInterpreter} running
   */
  connect({ interpreter, bundle }) {
    const host = this.#host ?? this.#createHost();
    if (host.isConnected) return;
    interpreter.start_tool_host(host.provider.channel.port, bundle, "page", packageIndexUrl(this.#loader));
    this.#onConnected(host);
  }

  /**
   * Send a request once the files have run, or at once if the running file made it.
   * @param {ToolHostRequest} message
   * @param {boolean} [isFromFile]
   * @returns {Promise<Answer>}
   */
  async request(message, isFromFile) {
    if (message.type === "run_files") return isFromFile ? { type: "result", id: 0 } : this.#checkFiles();
    const host = (isFromFile && this.#host) || (await this.#startOrRetry());
    const answer = await host.request(message);
    return hasNotBegun(answer) ? this.request(message) : answer;
  }

  /**
   * Run the files, and call what they declare under a placeholder's name.
   * @param {Registration} placeholder
   * @param {Callback} callback
   * @param {unknown} args
   * @param {Call} call
   * @returns {Promise<unknown>}
   */
  async invokePlaceholder({ kind, key }, callback, args, call) {
    /** @param {string} message */
    const fail = (message) => toCallResult({ ...failure("ExecutionError", message), id: 0 }, call);
    const host = await this.#startOrRetry().catch(messageOf);
    if (typeof host === "string") return fail(host);
    const declared = this.#loader.registrations[kind].get(key);
    const isCallable = declared?.source === "python" && !declared.isPlaceholder && !host.blocker;
    if (isCallable) return declared.invoke(callback, args, call);
    return fail(
      this.failureSummary ? `"${key}" did not load. ${this.failureSummary}` : `"${key}" was removed.`,
    );
  }

  /**
   * The interpreter on the page's thread has crashed.
   * @param {string} cause
   * @param {boolean} restarts
   */
  onPageInterpreterCrash(cause, restarts) {
    const host = this.#host;
    if (!host?.isConnected) return;
    // Starting takes the page's time, so the next one waits for a request.
    host.isReplacement = true;
    this.#onLost(host, { cause, restarts, isCrash: true, notBegun: [] });
  }

  /** The API was installed. */
  registerAll() {
    this.#host?.provider.registerAll();
    this.#retryOnCalls();
  }

  unregisterAll() {
    this.#host?.provider.unregisterAll();
    removePlaceholders(this.#loader);
  }

  get #canRetry() {
    return this.#host ? this.#host.canRetry : this.#startFailure?.kind === "download";
  }

  #retry() {
    return this.#retries.run(() => this.#host?.retryFiles(false) ?? this.start());
  }

  /** The page cannot see the browser's own agent list tools, but every call fires `toolcall`. */
  #retryOnCalls() {
    const onToolCall = () => {
      if (this.#canRetry && this.#retries.hasSpare) this.registerTools();
    };
    const { modelContext } = /** @type {any} */ (navigator);
    // Its own method would count this as the page's listener, which costs each call a second trip to Python.
    if (modelContext instanceof EventTarget) {
      EventTarget.prototype.addEventListener.call(modelContext, "toolcall", onToolCall);
    }
  }

  async #startOrRetry() {
    if (this.#host?.canRetry) await this.#retry();
    return this.start();
  }

  /** For `WebMCP.start()`. A file that raised is reported once before it runs again. */
  async #checkFiles() {
    const host = await this.start();
    const retryErrors = host.hasReportedFailures;
    host.hasReportedFailures = true;
    return host.retryFiles(retryErrors);
  }

  #createHost() {
    this.#host = new ToolHost(this.#loader, this.#server, (...args) => this.invokePlaceholder(...args));
    // Nobody need be waiting, and the console has the error.
    this.#host.ready.catch(() => {});
    return this.#host;
  }

  #launch() {
    const host = this.#createHost();
    this.#connectOnItsThread(host).catch((error) => {
      if (this.#host !== host) return;
      this.#host = undefined;
      const cause = messageOf(error);
      this.#setStartFailure("download", `Python could not start. ${cause}`, cause);
      host.disconnect(cause, [], reportFailedStart(cause));
    });
    return host;
  }

  /** @param {ToolHost} host */
  async #connectOnItsThread(host) {
    const { loadModule, python } = this.#loader;
    const { thread, problem } = readThread(this.#loader);
    if (problem) throw Error(problem);
    const usedRecords = Promise.all([this.useRecords(), this.#suggestRecording()]);
    if (thread === "page") {
      const running = await this.#interpreter.start(python.hasTools ? ["authoring"] : []);
      await usedRecords;
      this.connect(running);
    } else {
      this.#workerRestartLimit.check();
      /** @type {ConnectToWorker} */
      const connectToWorker = await loadModule(WORKERS_PATH, thread);
      await usedRecords;
      const contents = await connectToWorker(host.provider.channel.port, (loss) => {
        if (loss.isCrash) this.#workerRestartLimit.recordCrash(loss.cause);
        this.#onLost(host, loss);
      });
      this.#onConnected(host, contents);
    }
  }

  /**
   * @param {ToolHost} host
   * @param {Record<string, string>} [contents]
   */
  #onConnected(host, contents) {
    this.#startFailure = undefined;
    host.connect(contents);
  }

  /**
   * @param {ToolHost} host
   * @param {HostLoss} loss
   */
  #onLost(host, { cause, restarts, isCrash, notBegun }) {
    this.#host = undefined;
    const message = describeLoss(cause, restarts);
    if (!restarts) return host.disconnect(message, [], Error(cause));
    if (isCrash && host.isConnected && !host.hasRunFiles) {
      this.#setStartFailure("error", "Python stopped in one.", cause);
      return host.disconnect(
        message,
        notBegun,
        reportFailedStart(`It stopped in a tools file, because ${cause}.`),
      );
    }
    host.disconnect(message, notBegun);
    if (host.hasRunFiles) logProblem("warn", message);
    // A task that a tools file starts may crash every host. So the one after a replacement waits for a request.
    if (!host.isReplacement) this.#launch().isReplacement = true;
  }

  /**
   * @param {FileFailure["kind"]} kind
   * @param {string} summary
   * @param {string} detail
   */
  #setStartFailure(kind, summary, detail) {
    // After a crash in a file, no later failure makes its code run again unasked.
    if (!this.#urls.length || this.#startFailure?.kind === "error") return;
    this.#startFailure = { url: null, kind, summary, detail };
  }

  async #suggestRecording() {
    const unrecordedUrls = (await this.#loader.loadRecords())?.unrecordedUrls ?? this.#urls;
    if (!unrecordedUrls.length || this.#hasSuggestedRecording || this.#loader.python.usesPagePyodide) return;
    this.#hasSuggestedRecording = true;
    // The page does not know the build's other options, so a command from here could drop its packages.
    console.info(
      `pywebmcp: the bundle has no record of ${unrecordedUrls.map(fileName).join(", ")} as it is now, so ` +
        "listing tools starts Python. Run your usual `pywebmcp build` again, with each tools file in " +
        "--tools or in [tool.pywebmcp] of pyproject.toml.",
    );
  }
}

/**
 * The error for the requests that an interpreter had begun.
 * @param {string} cause
 * @param {boolean} restarts
 */
export const describeLoss = (cause, restarts) =>
  restarts ? `Python restarted and lost its state, because ${cause}.` : cause;

/**
 * Log the error, and return it.
 * @param {string} cause
 */
function reportFailedStart(cause) {
  const error = Error(`pywebmcp: Python could not start. ${cause}`);
  console.error(error.message);
  return error;
}
