// The script of a dedicated or shared worker. It starts Python, and connects each page to the tool host.

/** @import { Port, RunningInterpreter } from "../types.js" */
/** @import { Connect, Endpoint, FromWorker, Relayed, ToWorker } from "./messages.js" */

import { addressOf } from "../addresses.js";
import { messageOf } from "../errors.js";
import { observeTransfers } from "../boot/transfers.js";
import { readFields } from "./requests.js";

/** A cancelled task goes on a little later, and may only then get stuck, so the worker waits this long to say that it is free. */
const STOP_DELAY_MS = 100;

const scope = /** @type {any} */ (globalThis);
const isShared = "onconnect" in scope;

/** @type {Set<PageConnection>} */
const pages = new Set();
/** @type {Promise<RunningInterpreter> | undefined} */
let started;

const afterStopDelay = () => new Promise((resolve) => setTimeout(resolve, STOP_DELAY_MS));

/**
 * Tell the pages and end, so that the next page to connect gets a new worker.
 * @param {FromWorker} message
 */
function end(message) {
  for (const page of pages) page.post(message);
  pages.clear();
  scope.close();
}

/** @param {unknown} cause */
const fail = (cause) => end({ type: "failed", message: messageOf(cause) });

/**
 * @param {Connect} message
 * @returns {Promise<RunningInterpreter>}
 */
async function startPython({ site, isRetry }) {
  const url = addressOf(site, BOOT_PATH, isRetry ? "retry" : "");
  const { boot } = await import(url).catch(() => {
    throw Error(`${url} did not load: check the file, its media type, CORS and script-src.`);
  });
  /** @type {RunningInterpreter} */
  const running = await boot(["authoring"], site);
  running.onCrash?.(fail);
  return running;
}

class PageConnection {
  /** What ends the wait for the page's lock, for each open request. @type {Map<number, AbortController>} */
  #lockRequests = new Map();
  /** @type {string | undefined} */
  #pageLock;
  /** @type {Parameters<Port["listen"]>[0]} */
  #deliver = () => {};
  #endpoint;

  /** @param {Endpoint<FromWorker, ToWorker>} endpoint */
  constructor(endpoint) {
    this.#endpoint = endpoint;
    endpoint.onmessage = ({ data }) => this.#receive(data);
    pages.add(this);
    this.post({ type: "loaded" });
  }

  /** @param {FromWorker} message */
  post(message) {
    // A message to a page that has left would evict it from the back/forward cache.
    if (pages.has(this)) this.#endpoint.postMessage(message);
  }

  /** @param {ToWorker} message */
  #receive(message) {
    switch (message.type) {
      case "connect":
        return this.#connect(message).catch(fail);
      case "ping":
        return afterStopDelay().then(() => this.post({ type: "pong" }));
      case "disconnect":
        return this.#disconnect();
      case "close":
        return end(message);
      case "relayed":
        return this.#relay(message);
    }
  }

  /** @param {Connect} message */
  async #connect(message) {
    const { indexUrl, pageLock } = message;
    this.#pageLock = pageLock;
    started ??= startPython(message);
    const { interpreter, bundle } = await started;
    if (!pages.has(this)) return;
    /** @type {Port} */
    const port = {
      send: (fields, json) => {
        const { id, isAnswer } = readFields(fields);
        if (isAnswer) this.#stopWatchingPage(id);
        this.post({ type: "relayed", fields, json });
      },
      listen: (receive) => {
        this.#deliver = receive;
      },
      onRunning: (id) => {
        for (const page of pages) page.post({ type: "began", id: page === this ? id : null, pageLock });
        // This runs once Python has returned or is suspended.
        queueMicrotask(() => {
          for (const page of pages) page.post({ type: "yielded" });
        });
      },
    };
    this.post({ type: "connected" });
    interpreter.start_tool_host(port, bundle, isShared ? "shared" : "worker", indexUrl);
  }

  #disconnect() {
    pages.delete(this);
    this.#deliver(JSON.stringify({ type: "disconnect" }), undefined);
    // Neither language collects a cycle that passes through the other.
    this.#deliver = () => {};
    this.#endpoint.onmessage = null;
  }

  /** @param {Relayed} message */
  #relay({ fields, json }) {
    const { type, id, runsCode } = readFields(fields);
    if (runsCode) this.#watchPage(id);
    if (type === "cancel") afterStopDelay().then(() => this.#stopWatchingPage(id));
    this.#deliver(fields, json);
  }

  /**
   * Stop the page's calls if it leaves or dies during this one. A worker that is stuck gets the page's lock
   * and cannot release it, which the other pages see.
   * @param {number} id
   */
  #watchPage(id) {
    if (!this.#pageLock) return;
    const controller = new AbortController();
    this.#lockRequests.set(id, controller);
    const onPageGone = () => {
      this.#disconnect();
      return afterStopDelay();
    };
    navigator.locks
      .request(this.#pageLock, { mode: "shared", signal: controller.signal }, onPageGone)
      .catch(() => {});
  }

  /** @param {number} id */
  #stopWatchingPage(id) {
    this.#lockRequests.get(id)?.abort();
    this.#lockRequests.delete(id);
  }
}

observeTransfers(
  (transfers) => {
    for (const page of pages) page.post({ type: "transfers", transfers });
  },
  { buffered: false },
);

if (isShared) {
  // The browser releases this lock when the worker ends, which nothing else would tell its pages.
  const isLocked = new Promise((resolve) => navigator.locks.request(scope.name, () => new Promise(resolve)));
  scope.onconnect = (/** @type {MessageEvent} */ { ports }) =>
    isLocked.then(() => new PageConnection(ports[0]));
} else {
  // Messages that arrive before the handler is set would be lost, so the page waits for `loaded`.
  new PageConnection(scope);
}
