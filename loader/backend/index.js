// Registers the tools of an MCP server as the page's own, and keeps them up to date.

/** @import { Backend, Call, Installation, LoaderApi, Registration } from "../types.js" */

import { yieldToPage } from "../boot/tasks.js";
import { messageOf } from "../errors.js";
import { logProblem } from "../problems.js";
import { withoutRepeatedData } from "../runtime/agent-result.js";
import { rememberCallProblem } from "../runtime/call-problems.js";
import { navigate } from "../tool-host/navigation.js";
import { Connection } from "./connection.js";
import { HttpError } from "./http.js";

/** How long a list of the page's tools waits for a backend: half of what MCP-B's 2.2 client gives a request. */
const MAX_WAIT_MS = 5000;
const LIST_TIMEOUT_MS = 30_000;
const NAVIGATE = "pywebmcp/navigate";

class BackendTools {
  /** By the JSON of the tool as it was listed. A refused tool has none. @type {Map<string, Registration | undefined>} */
  #registrations = new Map();
  /** The installation that has the tools. @type {Installation | undefined} */
  #installation;
  /** The last reading of the list that was asked for. */
  #reading = Promise.resolve();
  #isQueued = false;
  /** What a list of the page's tools waits for. @type {Promise<unknown> | undefined} */
  #wait;
  #loader;
  #backend;
  #connection;

  /**
   * @param {LoaderApi} loader
   * @param {Backend} backend
   */
  constructor(loader, backend) {
    this.#loader = loader;
    this.#backend = backend;
    this.#connection = new Connection(backend);
    const { signal } = backend;
    addEventListener("pageshow", (event) => event.persisted && this.#refreshQuietly(), { signal });
    signal.addEventListener("abort", () => {
      this.#register([]);
      this.#connection.close().catch(() => {});
    });
  }

  /** Resolves when the tools are registered, or the backend has failed or is slow. */
  async complete() {
    const { installation } = this.#loader.page;
    const isOutdated = installation !== this.#installation || this.#backend.failure;
    if (installation && isOutdated && !this.#wait) this.#refreshQuietly();
    await this.#wait;
  }

  /** Read the list again. One that is being read may be out of date already, so this comes after it. */
  refresh() {
    if (this.#isQueued) return this.#reading;
    this.#isQueued = true;
    const read = () => this.#read();
    this.#reading = this.#reading.then(read, read);
    const settled = this.#reading.catch(() => {});
    const wait = Promise.race([settled, new Promise((resolve) => setTimeout(resolve, MAX_WAIT_MS))]);
    this.#wait = wait;
    settled.then(() => {
      if (this.#wait === wait) this.#wait = undefined;
    });
    return this.#reading;
  }

  #refreshQuietly() {
    this.refresh().catch(() => {});
  }

  /** After a failure the tools stay, since a call to one tells the agent what is wrong. */
  async #read() {
    // The result of the call that led to this goes to its caller first.
    if (this.#installation) await yieldToPage();
    this.#isQueued = false;
    const backend = this.#backend;
    const signal = AbortSignal.any([backend.signal, AbortSignal.timeout(LIST_TIMEOUT_MS)]);
    try {
      const tools = await this.#connection.listTools(signal);
      backend.failure = undefined;
      this.#register(tools);
    } catch (error) {
      if (backend.signal.aborted) return;
      const failure = this.#describe(error);
      if (failure !== backend.failure) logProblem("warn", failure);
      backend.failure = failure;
      throw Error(failure);
    }
  }

  /**
   * Make these the backend's tools. One that has not changed is left alone.
   * @param {any[]} tools
   */
  #register(tools) {
    const { installation } = this.#loader.page;
    if (installation && installation !== this.#installation) {
      this.#installation = installation;
      installation.abortController.signal.addEventListener("abort", () => this.#register([]));
    }
    const isActive = installation && !this.#backend.signal.aborted;
    const listed = new Map(isActive ? tools.map((tool) => [JSON.stringify(tool), tool]) : []);
    for (const [json, registration] of this.#registrations) {
      if (listed.has(json)) continue;
      if (registration) this.#loader.remove(registration);
      this.#registrations.delete(json);
    }
    for (const [json, tool] of listed) {
      if (this.#registrations.get(json)) continue;
      try {
        this.#registrations.set(json, this.#add(tool));
      } catch (error) {
        if (!this.#registrations.has(json))
          logProblem("warn", `a backend tool is left out: ${messageOf(error)}`);
        this.#registrations.set(json, undefined);
      }
    }
  }

  /** @param {any} tool */
  #add(tool) {
    const { createRegistration, registrations, add } = this.#loader;
    // MCP lets a tool have no description, and the browser does not.
    const descriptor = { ...tool, description: tool.description || tool.title || tool.name };
    const registration = createRegistration("tool", descriptor, registrations.tool, {
      source: "backend",
      completes: false,
      invoke: (_callback, args, call) => this.#call(tool.name, args, call),
    });
    add(registration);
    return registration;
  }

  /**
   * @param {string} name
   * @param {unknown} args
   * @param {Call} call
   */
  async #call(name, args, { id, signal, isStandard, traceId }) {
    /** @param {object} fields */
    const report = async (fields) => (await this.#loader.loadRuntime()).report("progress", id, fields);
    try {
      if (!this.#connection.isOpen) await this.refresh();
      const options = { signal, onProgress: id ? report : undefined };
      const result = this.#accept(await this.#connection.callTool(name, args ?? {}, options));
      const detail = { name, result: structuredClone(result) };
      document.dispatchEvent(new CustomEvent("webmcp:backend-result", { detail }));
      return isStandard ? withoutRepeatedData(result) : result;
    } catch (error) {
      signal?.throwIfAborted();
      // This is a result, since Chromium drops a rejection's message.
      const isLost = error instanceof HttpError && error.status === undefined;
      const text = this.#describe(error) + (isLost ? " The call may have run." : "");
      rememberCallProblem(traceId, "error", `"${name}" failed. ${text}`);
      return { content: [{ type: "text", text }], isError: true };
    } finally {
      this.#refreshQuietly();
    }
  }

  /**
   * Carry out what a result asks of the page, and return the rest.
   * @param {any} answer
   */
  #accept(answer) {
    const { resultType, _meta, ...result } = answer ?? {};
    if (resultType === "input_required")
      throw new HttpError("asked for input, which a page does not relay.", 200);
    if (!Array.isArray(result.content)) throw new HttpError("sent a result with no content.", 200);
    const { [NAVIGATE]: address, "io.modelcontextprotocol/serverInfo": _, ...meta } = _meta ?? {};
    if (address !== undefined) this.#navigate(address);
    return Object.keys(meta).length ? { ...result, _meta: meta } : result;
  }

  /** @param {string} address */
  #navigate(address) {
    const url = URL.parse(address, document.baseURI);
    if (this.#backend.url.origin !== origin) {
      logProblem("warn", "a backend on another origin cannot make the page navigate.");
    } else if (url?.protocol === "http:" || url?.protocol === "https:") {
      navigate(this.#loader, url.href);
    } else {
      logProblem("warn", "a backend can make the page navigate only to an HTTP or HTTPS address.");
    }
  }

  /**
   * The address is given without its query, which may hold a key.
   * @param {unknown} error
   */
  #describe(error) {
    const { origin, pathname } = this.#backend.url;
    const message = messageOf(error);
    if (message === this.#backend.failure) return message;
    return `The backend ${origin}${pathname} ${error instanceof HttpError ? "" : "failed: "}${message}`;
  }
}

/** @param {LoaderApi} loader */
export default function createBackends(loader) {
  return (/** @type {Backend} */ backend) => (backend.tools ??= new BackendTools(loader, backend));
}
