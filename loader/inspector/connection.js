// Starts Python, and keeps an MCP session with the page's server, or with the next one after a crash.

/** @import { Inspection, LoaderApi } from "../types.js" */
/** @import { RequestOptions, ServerHandlers } from "../mcp-client/client.js" */

import { messageOf } from "../errors.js";
import { rememberProblem } from "../problems.js";
import { McpClient } from "../mcp-client/client.js";

/** The latest revision in which the server sends requests of its own, as most clients expect. */
const INITIALIZE_PARAMS = {
  protocolVersion: "2025-11-25",
  capabilities: { elicitation: { form: {}, url: {} }, sampling: {} },
  clientInfo: { name: "pywebmcp-inspector", version: VERSION },
};

/** @typedef {(transport: string, sender: "client" | "server", payload: unknown) => void} OnMessage */

export class Connection {
  /** Whether the session's handshake is done. */
  isReady = false;
  /** Set once the runtime module has loaded. @type {Inspection | undefined} */
  #inspection;
  /** @type {Promise<void> | undefined} */
  #session;
  #client;
  #loader;
  #onMessage;

  /**
   * @param {LoaderApi} loader
   * @param {ServerHandlers} handlers
   * @param {OnMessage} onMessage gets the messages of this session, and those of every transport
   */
  constructor(loader, handlers, onMessage) {
    this.#loader = loader;
    this.#onMessage = onMessage;
    this.#client = new McpClient((message) => this.#send(message), handlers);
  }

  get hasSession() {
    return !!this.#session;
  }

  get fileFailures() {
    return this.#inspection?.failures() ?? [];
  }

  get isToolHostStarting() {
    return !!this.#inspection?.isToolHostStarting();
  }

  /**
   * Send a request, after starting Python if it is not running.
   * @param {string} method
   * @param {object} [params]
   * @param {RequestOptions} [options]
   */
  async request(method, params = {}, options = {}) {
    this.#session ??= this.#connect().catch((error) => {
      this.#session = undefined;
      throw error;
    });
    await unlessAborted(this.#session, options.signal);
    return this.#client.request(method, params, options);
  }

  /** Run the tools files that failed. If the server is not running, starting it does that. */
  async retryFiles() {
    const { python } = this.#loader;
    if (python.state === "serving" && python.hasTools) await this.#inspection?.retryFiles().catch(() => {});
  }

  async #connect() {
    const { python, untilServing } = this.#loader;
    const wasServing = python.state === "serving";
    // Recorded tools would be listed without their files, and a file that fails would look fine.
    python.needsToolHost = true;
    // A runtime that does not load fails the start too, which reports it.
    const [failure] = await Promise.all([untilServing(), this.#observeRuntime().catch(() => {})]);
    if (failure) throw failure;
    const inspection = await this.#observeRuntime();
    if (wasServing && python.hasTools && !python.hasStartedFiles) {
      inspection.runFiles().catch((error) => rememberProblem(messageOf(error)));
    }
    await this.#client.request("initialize", INITIALIZE_PARAMS);
    this.#client.notify("notifications/initialized");
    this.isReady = true;
  }

  async #observeRuntime() {
    const runtime = await this.#loader.loadRuntime();
    // These are called from inside Python, so each leaves its stack first.
    this.#inspection ??= runtime.connectInspector({
      onMessage: (json) => queueMicrotask(() => this.#receive(JSON.parse(json))),
      onServerLost: (text) => queueMicrotask(() => this.#onServerLost(text)),
      onTraffic: (...args) => queueMicrotask(() => this.#onMessage(...args)),
    });
    return this.#inspection;
  }

  /** @param {object} message */
  #send(message) {
    this.#onMessage("inspector", "client", message);
    this.#inspection?.send(JSON.stringify(message));
  }

  /** @param {unknown} message */
  #receive(message) {
    this.#onMessage("inspector", "server", message);
    this.#client.receive(message);
  }

  /** @param {string} text */
  #onServerLost(text) {
    this.#session = undefined;
    this.isReady = false;
    this.#client.close(Error(text));
  }
}

/**
 * @param {Promise<void>} promise
 * @param {AbortSignal} [signal]
 */
const unlessAborted = (promise, signal) =>
  new Promise((resolve, reject) => {
    signal?.addEventListener("abort", () => reject(signal.reason));
    promise.then(resolve, reject);
  });
