// The script of a dedicated or shared worker. It starts Python, and connects each page to the tool host.

/** @import { Port, RunningInterpreter } from "../types.js" */
/** @import { Connect, Endpoint, FromWorker, Relayed, ToWorker } from "./messages.js" */

import { messageOf } from "../errors.js";
import { nextTask } from "../events.js";
import { observeTransfers } from "../runtime/transfers.js";
import { readFields } from "./requests.js";

/** A cancelled task goes on a little later, and may only then get stuck, so a ping waits for that. */
const PONG_DELAY_MS = 100;

const scope = /** @type {any} */ (globalThis);
const isShared = "onconnect" in scope;

/** @type {Set<PageConnection>} */
const pages = new Set();
/** @type {Promise<RunningInterpreter> | undefined} */
let started;
let hasFailed = false;

/** The browser releases this lock when the worker ends, which nothing else would tell a shared worker's pages. */
const heldLock = new Promise((resolve) => {
  if (!isShared || !navigator.locks) return resolve(undefined);
  const name = `pywebmcp worker ${crypto.randomUUID()}`;
  navigator.locks.request(name, () => new Promise(() => resolve(name))).catch(() => resolve(undefined));
});

/**
 * Tell the pages and end, so that the next page to connect gets a new worker.
 * @param {unknown} cause
 */
function fail(cause) {
  if (hasFailed) return;
  hasFailed = true;
  for (const page of pages) page.post({ type: "failed", message: messageOf(cause) });
  scope.close();
}

/**
 * @param {boolean} isRetry
 * @returns {Promise<RunningInterpreter>}
 */
async function startPython(isRetry) {
  const url = new URL(`../../${BOOT_PATH}${isRetry ? "?retry" : ""}`, import.meta.url).href;
  const { boot } = await import(url).catch(() => {
    throw Error(`${url} did not load: check the file, its media type, CORS and script-src.`);
  });
  /** @type {RunningInterpreter} */
  const running = await boot(["authoring"]);
  running.onCrash?.(fail);
  return running;
}

class PageConnection {
  /** Requests that have not begun, by id. @type {Map<number, Relayed>} */
  #waiting = new Map();
  /** @type {Parameters<Port["listen"]>[0]} */
  #deliver = () => {};
  #endpoint;

  /** @param {Endpoint<FromWorker, ToWorker>} endpoint */
  constructor(endpoint) {
    this.#endpoint = endpoint;
    pages.add(this);
    heldLock.then((lock) => {
      this.post({ type: "loaded", lock });
      endpoint.onmessage = ({ data }) => this.#receive(data);
    });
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
        return setTimeout(() => this.post({ type: "pong" }), PONG_DELAY_MS);
      case "disconnect":
        return this.#disconnect();
      case "relayed":
        return this.#relay(message);
    }
  }

  /** @param {Connect} message */
  async #connect({ isRetry, indexUrl }) {
    started ??= startPython(isRetry);
    const { interpreter, bundle } = await started;
    if (!pages.has(this)) return;
    /** @type {Port} */
    const port = {
      send: (fields, json) => this.post({ type: "relayed", fields, json }),
      listen: (receive) => {
        this.#deliver = receive;
      },
      onRunning: (id) => {
        for (const page of pages) page.post({ type: "began", id: page === this ? id : null });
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
    this.#waiting.clear();
    this.#deliver(JSON.stringify({ type: "disconnect" }));
    // Neither language collects a cycle that passes through the other.
    this.#deliver = () => {};
    this.#endpoint.onmessage = null;
  }

  /** @param {Relayed} message */
  async #relay(message) {
    const { type, id, runsCode } = readFields(message.fields);
    if (type === "cancel" && this.#waiting.delete(id)) return;
    if (!runsCode) return this.#deliver(message.fields, message.json);
    // While Python was busy, a cancellation may have queued up behind this request. Read that first.
    this.#waiting.set(id, message);
    await nextTask();
    if (!this.#waiting.delete(id) || hasFailed) return;
    for (const page of pages) page.post({ type: "began", id: page === this ? id : null });
    try {
      this.#deliver(message.fields, message.json);
    } finally {
      for (const page of pages) page.post({ type: "yielded" });
    }
  }
}

observeTransfers(
  (transfers) => {
    for (const page of pages) page.post({ type: "transfers", transfers });
  },
  { buffered: false },
);

if (isShared) {
  scope.onconnect = (/** @type {MessageEvent} */ { ports }) => new PageConnection(ports[0]);
} else {
  // Messages that arrive before the handler is set would be lost, so the page waits for `loaded`.
  new PageConnection(scope);
}
