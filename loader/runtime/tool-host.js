// The loader's connection to the tool host, on whichever thread. It starts one, and another if that is lost.

/** @import { Answer, Callback } from "../protocol.js" */
/** @import { Call, ConnectToWorker, HostLoss, LoaderApi, Registration } from "../types.js" */
/** @import { RunningInterpreter, ToolHostRequest } from "../types.js" */
/** @import { PageInterpreter } from "./interpreter.js" */
/** @import { ServerConnection } from "./server.js" */

import { messageOf } from "../errors.js";
import { failure, hasNotBegun, toCallResult } from "./answers.js";
import { HostServices } from "./host-services.js";
import { removePlaceholders } from "./placeholders.js";
import { ProviderConnection } from "./provider.js";
import { RestartLimit } from "./restart-limit.js";
import { readThread } from "./thread.js";
import { toolsFileUrls } from "./tools-files.js";

/**
 * One tool host, from its start until it is lost.
 * @typedef {object} Host
 * @property {ProviderConnection} provider
 * @property {boolean} isConnected
 * @property {boolean} hasRunFiles
 * @property {boolean} [isReplacement] it was started because another was lost, and not for a request
 * @property {Promise<void>} ready resolves once every tools file has run or failed, or the host is lost
 * @property {(error?: unknown) => void} settle
 */

export class ToolHostConnection {
  /** @type {Host | undefined} */
  #host;
  #hasFailedFile = false;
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
    this.#urls = toolsFileUrls(loader.attributes);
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

  /**
   * Start the tool host at once, in an interpreter on the page's thread.
   * @param {RunningInterpreter} running
   */
  connect({ interpreter, bundle }) {
    const host = this.#host ?? this.#createHost();
    if (host.isConnected) return;
    interpreter.start_tool_host(host.provider.channel.port, bundle, "page");
    this.#runFiles(host);
  }

  /**
   * @param {ToolHostRequest} message
   * @returns {Promise<Answer>}
   */
  async request(message) {
    const answer = await (await this.start()).provider.channel.requestAsync(message);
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
    try {
      await this.start();
    } catch (cause) {
      return fail(reportFailedStart(cause));
    }
    const declared = this.#loader.registrations[kind].get(key);
    if (declared?.source === "python") return declared.invoke(callback, args, call);
    // The cause could hold the page's private data, so it stays in the console.
    const why = this.#hasFailedFile
      ? "did not load: a tools file failed. The page's console has the cause."
      : "was removed.";
    return fail(`"${key}" ${why}`);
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
    this.#onLost(host, { cause, restarts, notBegun: [] });
    return !host.hasRunFiles;
  }

  /** The API was installed. */
  registerAll() {
    this.#host?.provider.registerAll();
  }

  unregisterAll() {
    this.#host?.provider.unregisterAll();
    removePlaceholders(this.#loader);
  }

  #createHost() {
    const host = /** @type {Host} */ ({ isConnected: false, hasRunFiles: false });
    host.ready = new Promise((resolve, reject) => {
      host.settle = (error) => (error ? reject(error) : resolve());
    });
    host.provider = new ProviderConnection(this.#loader, this.#server, "python", {
      ready: () => host.ready,
      invokePlaceholder: (...args) => this.invokePlaceholder(...args),
      serve: (message) => services.receive(message),
    });
    const services = new HostServices(host.provider.channel);
    this.#host = host;
    return host;
  }

  #launch() {
    const host = this.#createHost();
    this.#connectOnItsThread(host).catch((error) => {
      if (this.#host === host) this.#host = undefined;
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
      await connectToWorker(host.provider.channel.port, (loss) => this.#onLost(host, loss));
      this.#runFiles(host);
    }
  }

  /** @param {Host} host */
  async #runFiles(host) {
    host.isConnected = this.#loader.python.hasStartedFiles = true;
    const answer = await host.provider.channel.requestAsync({ type: "run_files", urls: this.#urls });
    if (host !== this.#host) return;
    this.#hasFailedFile = answer.type === "error";
    host.hasRunFiles = true;
    host.provider.replacePlaceholders();
    host.settle();
  }

  /**
   * @param {Host} host
   * @param {HostLoss} loss
   */
  #onLost(host, { cause, restarts, isCrash, notBegun }) {
    if (isCrash) this.#workerRestartLimit.recordCrash(cause);
    this.#host = undefined;
    const message = describeLoss(cause, restarts);
    host.provider.disconnect(message, restarts ? notBegun : []);
    // Running the files again would only crash again.
    const failedToStart = !restarts || (host.isConnected && !host.hasRunFiles);
    host.settle(
      failedToStart ? Error(restarts ? `It stopped in a tools file, because ${cause}.` : cause) : undefined,
    );
    if (failedToStart) return;
    if (host.hasRunFiles) console.warn(`pywebmcp: ${message}`);
    // A task that a tools file starts may crash every host. So the one after a replacement waits for a request.
    if (host.isReplacement) return;
    this.#launch().isReplacement = true;
    this.start().catch(reportFailedStart);
  }

  async #suggestRecording() {
    const unrecordedUrls = (await this.#loader.loadRecords())?.unrecordedUrls ?? this.#urls;
    if (!unrecordedUrls.length || this.#hasSuggestedRecording || this.#loader.python.isHosted) return;
    this.#hasSuggestedRecording = true;
    const names = (/** @type {string[]} */ urls) => urls.map((url) => url.split(/[?#]/)[0].split("/").pop());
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
 * Log the error, and return its text.
 * @param {unknown} cause
 */
export function reportFailedStart(cause) {
  const message = `pywebmcp: Python could not start. ${messageOf(cause)}`;
  console.error(message);
  return message;
}
