// The loader's connection to the tool host, on whichever thread. It starts one, and another if that is lost.

/** @import { Answer, Callback, FileFailure } from "../protocol.js" */
/** @import { Call, ConnectToWorker, HostLoss, LoaderApi, Registration } from "../types.js" */
/** @import { RunningInterpreter, ToolHostRequest } from "../types.js" */
/** @import { PageInterpreter } from "../runtime/interpreter.js" */
/** @import { ServerConnection } from "../server/connection.js" */

import { messageOf } from "../errors.js";
import { logProblem } from "../problems.js";
import { failure, hasNotBegun, toCallResult } from "../runtime/answers.js";
import { DownloadRetries } from "./download-retries.js";
import { FilesStatus } from "./files-status.js";
import { HostServices } from "./host-services.js";
import { removePlaceholders } from "./placeholders.js";
import { ProviderConnection } from "../runtime/provider.js";
import { RestartLimit } from "../runtime/restart-limit.js";
import { readThread } from "./thread.js";
import { fileName, packageIndexUrl, toolsFileUrls } from "./tools-files.js";

/**
 * One tool host, from its start until it is lost.
 * @typedef {object} Host
 * @property {ProviderConnection} provider
 * @property {FilesStatus} files
 * @property {boolean} isConnected
 * @property {boolean} hasRunFiles
 * @property {boolean} [isSettled] `ready` has settled
 * @property {boolean} [isReplacement] it was started because another was lost, and not for a request
 * @property {Promise<void>} ready resolves once every tools file has run, failed or is overdue, or the host is lost
 * @property {(error?: unknown) => void} settle
 */

export class ToolHostConnection {
  /** @type {Host | undefined} */
  #host;
  /** Why the last host did not start. @type {FileFailure | undefined} */
  #startFailure;
  #retries = new DownloadRetries(
    () => ((this.#host?.files.canRetry ?? this.hasFailedToDownload) ? summarize(this.failures) : ""),
    () => this.#host?.files.request({ type: "retry_downloads" }) ?? this.start(),
  );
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
    // For the bridge. After a call to a recorded tool, the server's own state does not show this.
    /** @type {any} */ (window).__pywebmcp.isToolHostStarting = () => this.isStarting;
  }

  get isStarting() {
    return !!this.#host && (!this.#host.isSettled || this.#host.files.isRunning);
  }

  /**
   * The files that are not served now and the refused declarations, with their tracebacks.
   * @returns {FileFailure[]}
   */
  get failures() {
    return this.#startFailure ? [this.#startFailure] : (this.#host?.files.failures ?? []);
  }

  /** Whether there is no tool host because its own files did not arrive. */
  get hasFailedToDownload() {
    return !this.#host && this.#startFailure?.kind === "download";
  }

  /** Retry failed downloads for a list. Resolves to true if the running file is asking for that list. */
  async completeList() {
    if (this.#host?.files.isCalledByFile()) return true;
    await this.#retries.retryAndWait();
    return false;
  }

  /**
   * Whether the running file may be waiting for a request of the page.
   * @param {Registration} [registration] what the request calls
   */
  isAwaitedByFile(registration) {
    const host = this.#host;
    if (!host?.files.isCalledByFile()) return !!host?.files.isAwaitingPage && registration?.source === "page";
    // The file may call a tool that it has declared.
    if (registration?.isPlaceholder) host.provider.fillPlaceholders();
    return true;
  }

  /**
   * Resolves once the tools files have run. It rejects only if Python cannot start.
   * @returns {Promise<Host>}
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
    await (this.#host?.hasRunFiles ? this.#host.files.request({ type: "retry_files" }) : this.start());
  }

  /**
   * Start the tool host at once, in an interpreter on the page's thread.
   * @param {RunningInterpreter} running
   */
  connect({ interpreter, bundle }) {
    const host = this.#host ?? this.#createHost();
    if (host.isConnected) return;
    interpreter.start_tool_host(host.provider.channel.port, bundle, "page", packageIndexUrl(this.#loader));
    this.#runFiles(host);
  }

  /**
   * @param {ToolHostRequest} message
   * @returns {Promise<Answer>}
   */
  async request(message) {
    const caller = this.#host?.files.isCalledByFile() ? this.#host : undefined;
    if (caller && message.type === "check_files") return { type: "result", id: 0 };
    // `check_files` retries by itself.
    const host = await (caller ?? (message.type === "check_files" ? this.start() : this.#startOrRetry()));
    const answer = await host.files.request(message);
    if (message.type === "run_source") this.#replacePlaceholders(host);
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
    /** @type {Host} */
    let host;
    try {
      host = await this.#startOrRetry();
    } catch (cause) {
      return fail(reportFailedStart(cause));
    }
    this.#replacePlaceholders(host);
    const declared = this.#loader.registrations[kind].get(key);
    const isCallable = declared?.source === "python" && !declared.isPlaceholder && !host.files.blocker;
    if (isCallable) return declared.invoke(callback, args, call);
    const summary = summarize(this.failures);
    return fail(summary ? `"${key}" did not load. ${summary}` : `"${key}" was removed.`);
  }

  /**
   * The interpreter on the page's thread has crashed. Say whether it was running the tools files.
   * @param {string} cause
   * @param {boolean} restarts
   */
  onPageInterpreterCrash(cause, restarts) {
    const host = this.#host;
    if (!host?.isConnected) return false;
    // Starting takes the page's time, so the next one waits for a request.
    host.isReplacement = true;
    this.#onLost(host, { cause, restarts, isCrash: true, notBegun: [] });
    return !host.hasRunFiles;
  }

  /** The API was installed. */
  registerAll() {
    this.#host?.provider.registerAll();
    this.#publishFailures();
  }

  unregisterAll() {
    this.#host?.provider.unregisterAll();
    removePlaceholders(this.#loader);
  }

  /** Like `start`, but if the files had been tried before this request, retry their failed downloads. */
  async #startOrRetry() {
    if (this.#host?.hasRunFiles) await this.#retries.retryAndWait();
    return this.start();
  }

  #createHost() {
    const host = /** @type {Host} */ ({ isConnected: false, hasRunFiles: false });
    host.ready = new Promise((resolve, reject) => {
      host.settle = (error) => {
        host.isSettled = true;
        if (error) reject(error);
        else resolve();
      };
    });
    host.provider = new ProviderConnection(this.#loader, this.#server, "python", {
      ready: () => host.ready,
      invokePlaceholder: (...args) => this.invokePlaceholder(...args),
      isBlocked: () => !!host.files.blocker,
      runPageCall: (callback) => host.files.runPageCall(callback),
      serve: (message) => services.receive(message),
    });
    host.files = new FilesStatus(host.provider.channel, () => this.#onFilesChanged(host));
    const services = new HostServices(host.provider.channel, host.files);
    this.#host = host;
    return host;
  }

  #launch() {
    const host = this.#createHost();
    this.#connectOnItsThread(host).catch((error) => {
      if (this.#host === host) this.#host = undefined;
      this.#setStartFailure("download", messageOf(error));
      host.settle(error);
    });
    return host;
  }

  /** @param {Host} host */
  async #connectOnItsThread(host) {
    const { loadModule, python } = this.#loader;
    const { thread, problem } = readThread(this.#loader);
    if (problem) throw Error(problem);
    const suggested = this.#suggestRecording();
    if (thread === "page") {
      const running = await this.#interpreter.start(python.hasTools ? ["authoring"] : []);
      await suggested;
      this.connect(running);
    } else {
      this.#workerRestartLimit.check();
      /** @type {ConnectToWorker} */
      const connectToWorker = await loadModule(WORKERS_PATH, thread);
      await suggested;
      const contents = await connectToWorker(host.provider.channel.port, (loss) => {
        if (loss.isCrash) this.#workerRestartLimit.recordCrash(loss.cause);
        this.#onLost(host, loss);
      });
      this.#runFiles(host, contents);
    }
  }

  /**
   * @param {Host} host
   * @param {Record<string, string>} [contents]
   */
  async #runFiles(host, contents) {
    host.isConnected = this.#loader.python.hasStartedFiles = true;
    this.#startFailure = undefined;
    await host.provider.channel.requestAsync({ type: "run_files", urls: this.#urls, contents });
    if (host !== this.#host) return;
    host.hasRunFiles = true;
    this.#onFilesChanged(host);
    host.settle();
  }

  /** @param {Host} host */
  #onFilesChanged(host) {
    this.#replacePlaceholders(host);
    this.#publishFailures();
    if (host.files.blocker) host.settle();
  }

  /** @param {Host} host */
  #replacePlaceholders({ hasRunFiles, files, provider }) {
    if (hasRunFiles && !files.isRunning) provider.replacePlaceholders((each) => files.mayDeclare(each));
  }

  /**
   * @param {FileFailure["kind"]} kind
   * @param {string} detail
   */
  #setStartFailure(kind, detail) {
    // After a crash in a file, no failure makes its code run again unasked.
    if (!this.#urls.length || this.#startFailure?.kind === "error") return;
    const summary = kind === "download" ? `Python could not start. ${detail}` : "Python stopped in one.";
    this.#startFailure = { url: null, kind, summary, detail };
    this.#publishFailures();
  }

  #publishFailures() {
    this.#server.setFailedFiles(summarize(this.failures), () => this.#retries.retryAndWait());
    // Every call fires this, even one from the browser's own agent, which does not pass through the server.
    const context = /** @type {any} */ (navigator).modelContext;
    if (this.failures.length) context?.addEventListener?.("toolcall", this.#retries.retryInBackground);
  }

  /**
   * @param {Host} host
   * @param {HostLoss} loss
   */
  #onLost(host, { cause, restarts, isCrash, notBegun }) {
    this.#host = undefined;
    host.files.close();
    const message = describeLoss(cause, restarts);
    host.provider.disconnect(message, restarts ? notBegun : []);
    // Running the files again would only crash again.
    const failedToStart = !restarts || (isCrash && host.isConnected && !host.hasRunFiles);
    host.settle(
      failedToStart ? Error(restarts ? `It stopped in a tools file, because ${cause}.` : cause) : undefined,
    );
    if (failedToStart && restarts) this.#setStartFailure("error", cause);
    if (failedToStart) return;
    if (host.hasRunFiles) logProblem("warn", message);
    // A task that a tools file starts may crash every host. So the one after a replacement waits for a request.
    if (host.isReplacement) return;
    this.#launch().isReplacement = true;
    this.start().catch(reportFailedStart);
  }

  async #suggestRecording() {
    const unrecordedUrls = (await this.#loader.loadRecords())?.unrecordedUrls ?? this.#urls;
    if (!unrecordedUrls.length || this.#hasSuggestedRecording || this.#loader.python.isHosted) return;
    this.#hasSuggestedRecording = true;
    const names = (/** @type {string[]} */ urls) => urls.map(fileName);
    console.info(
      `pywebmcp: the bundle has no record of ${names(unrecordedUrls).join(", ")} as it is now, so listing ` +
        `tools starts Python. To record: pywebmcp build OUT --tools ${names(this.#urls).join(",")}`,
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
 * What a caller is told. An exception's message could hold the page's private data, so it stays in the console.
 * @param {FileFailure[]} failures
 */
function summarize(failures) {
  if (!failures.length) return "";
  const causes = [...new Set(failures.map(({ summary }) => summary))].join(" ");
  return `A tools file failed: ${causes} The page's console has the details.`;
}

/**
 * Log the error, and return its text.
 * @param {unknown} cause
 */
export function reportFailedStart(cause) {
  const message = `pywebmcp: Python could not start. ${messageOf(cause)}`;
  console.error(message);
  return message;
}
