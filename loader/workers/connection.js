// A page's connection to one worker. It relays messages, and notices when the worker has to be replaced.
//
// A request that was posted to a worker is never sent to another, since the first may run it at any time.
// So requests wait here, and go one at a time while the worker's thread is free.

/** @import { HostListener, HostLoss, Port } from "../types.js" */
/** @import { Began, Connect, Endpoint, FromWorker, Relayed, ToWorker } from "./messages.js" */

import { readFields } from "./requests.js";

/** How long Python has to notice a cancellation. */
const GRACE_MS = 1000;
/** How long a worker has to say that its script has loaded. A shared one may be stuck in another page's file. */
const LOAD_SECONDS = 20;

/** The worker's script did not load. The browser does not say why. */
export class WorkerRefused extends Error {}

/**
 * @typedef {object} WorkerHandle
 * @property {Endpoint<ToWorker, FromWorker>} endpoint
 * @property {(listener: () => void) => void} onError
 * @property {(cause: string) => void} discard ends the worker for all of its pages
 * @property {() => void} leave ends this page's use of the worker
 * @property {() => string | undefined} [whyWithdrawn] why no page may use the worker any more
 */

export class WorkerConnection {
  /** The requests to run code that have not been posted, by id. @type {Map<number, Relayed>} */
  #unsent = new Map();
  /** Whether each one that has been posted has begun, until it is answered or cancelled. @type {Map<number, boolean>} */
  #sent = new Map();
  /** The request that holds the worker's thread. @type {(Began & {hasPageLeft?: boolean}) | undefined} */
  #running;
  #unansweredPings = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #graceTimer;
  /** @type {"loading" | "starting" | "connected"} */
  #state = "loading";
  #closed = new AbortController();
  /** @type {(error?: Error) => void} */
  #settle = () => {};
  #loadTimer = setTimeout(
    () =>
      this.#failToStart(
        Error(`Its worker did not answer in ${LOAD_SECONDS} seconds. It is busy, or has not loaded.`),
      ),
    LOAD_SECONDS * 1000,
  );
  #handle;
  #port;
  #listener;
  #onTransfers;

  /** Resolves when the tool host is there. @type {Promise<void>} */
  ready = new Promise((resolve, reject) => {
    this.#settle = (error) => (error ? reject(error) : resolve());
  });

  /**
   * @param {WorkerHandle} handle
   * @param {Port} port
   * @param {HostListener} listener
   * @param {Connect} connect
   * @param {(more: import("../boot/transfers.js").Transfers) => void} onTransfers
   */
  constructor(handle, port, listener, connect, onTransfers) {
    this.#handle = handle;
    this.#port = port;
    this.#listener = listener;
    this.#onTransfers = onTransfers;
    port.listen((fields, json) => this.#send({ type: "relayed", fields, json }));
    handle.endpoint.onmessage = ({ data }) => {
      if (data.type === "loaded") handle.endpoint.postMessage(connect);
      this.#receive(data);
      this.#sendNext();
    };
    handle.onError(() => this.#state === "loading" && this.#failToStart(new WorkerRefused()));
  }

  /** Aborts when this connection ends. */
  get signal() {
    return this.#closed.signal;
  }

  /**
   * These pages have left during a call, and the worker has not stopped it yet.
   * @param {unknown[]} pageLocks
   */
  checkAfterPagesLeft(pageLocks) {
    if (this.#running) this.#running.hasPageLeft = pageLocks.includes(this.#running.pageLock);
    this.#ping();
  }

  /** @param {string} cause */
  replace(cause, isCrash = false) {
    const withdrawal = this.#handle.whyWithdrawn?.();
    if (!this.signal.aborted) this.#handle.discard(withdrawal ?? cause);
    this.leave({ cause: withdrawal ?? cause, isCrash: isCrash && !withdrawal, restarts: true });
  }

  /** @param {Omit<HostLoss, "notBegun">} reason */
  leave(reason) {
    if (this.signal.aborted) return;
    this.#close();
    this.#listener({ ...reason, notBegun: [...this.#unsent.keys()] });
  }

  /** Leave the worker if it has been withdrawn, and say whether this connection has ended. */
  hasEnded() {
    const withdrawal = this.#handle.whyWithdrawn?.();
    if (withdrawal) this.replace(withdrawal);
    return this.signal.aborted;
  }

  /** @param {string} reason */
  onWorkerFailed(reason) {
    if (this.hasEnded()) return;
    if (this.#state === "connected") this.replace(`it crashed (${reason})`, true);
    else this.#failToStart(Error(reason));
  }

  /** @param {Error} error */
  #failToStart(error) {
    this.#close();
    this.#settle(error);
  }

  #close() {
    clearTimeout(this.#loadTimer);
    clearTimeout(this.#graceTimer);
    this.#handle.endpoint.onmessage = null;
    this.#handle.leave();
    this.#closed.abort();
  }

  /** Replace the worker unless it answers in time. Another call that is still wanted may keep it busy. */
  #ping() {
    this.#handle.endpoint.postMessage({ type: "ping" });
    if (!this.#unansweredPings++) this.#restartGrace();
  }

  #restartGrace() {
    clearTimeout(this.#graceTimer);
    if (!this.#unansweredPings) return;
    this.#graceTimer = setTimeout(() => {
      const running = this.#running;
      const isWanted = running && (running.id === null ? !running.hasPageLeft : this.#sent.has(running.id));
      if (isWanted) this.#restartGrace();
      else this.replace("a call that was stopped kept it busy");
    }, GRACE_MS);
  }

  /** @param {Relayed} message */
  #send(message) {
    const { type, id, runsCode } = readFields(message.fields);
    if (runsCode) this.#unsent.set(id, message);
    else if (type !== "cancel") this.#handle.endpoint.postMessage(message);
    else if (!this.#unsent.delete(id)) {
      this.#handle.endpoint.postMessage(message);
      if (this.#sent.get(id)) this.#ping();
      this.#sent.delete(id);
    }
    this.#sendNext();
  }

  #sendNext() {
    for (const [id, message] of this.#unsent) {
      if (this.#running || [...this.#sent.values()].includes(false) || this.hasEnded()) return;
      this.#unsent.delete(id);
      // Python does not say when it begins `runPython`'s text, which first waits for downloads.
      this.#sent.set(id, readFields(message.fields).type === "run_source");
      this.#handle.endpoint.postMessage(message);
    }
  }

  /** @param {FromWorker} message */
  #receive(message) {
    switch (message.type) {
      case "loaded":
        this.#state = "starting";
        return clearTimeout(this.#loadTimer);
      case "connected":
        this.#state = "connected";
        return this.#settle();
      case "failed":
        return this.onWorkerFailed(message.message);
      case "close":
        return this.replace(message.cause);
      case "began":
        return this.#onBegan(message);
      case "yielded":
        this.#running = undefined;
        // The worker could not answer a ping until now.
        return this.#restartGrace();
      case "pong":
        this.#unansweredPings--;
        return this.#restartGrace();
      case "transfers":
        return this.#onTransfers(message.transfers);
      case "relayed":
        return this.#onRelayed(message.fields, /** @type {string | undefined} */ (message.json));
    }
  }

  /** @param {Began} message */
  #onBegan(message) {
    this.#running = message;
    if (message.id === null) return;
    if (this.#sent.has(message.id)) this.#sent.set(message.id, true);
    // Its cancellation was already on the way.
    else this.#ping();
  }

  /**
   * @param {string} fields
   * @param {string | undefined} json
   */
  #onRelayed(fields, json) {
    const { id, isAnswer, error } = readFields(fields);
    // WebAssembly's memory never shrinks, and whatever filled it may still be referenced.
    if (error?.name === "OutOfMemory") return this.replace("it ran out of memory", true);
    if (isAnswer) this.#sent.delete(id);
    this.#port.send(fields, json);
  }
}
