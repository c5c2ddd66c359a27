// A page's connection to one worker. It relays messages, and notices when the worker has to be replaced.

/** @import { HostListener, HostLoss, Port } from "../types.js" */
/** @import { Endpoint, FromWorker, ToWorker } from "./messages.js" */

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
 * @property {() => void} discard terminates the worker, or has all of its pages abandon it
 * @property {() => void} [release] terminates the worker, if no other page can be using it
 */

export class WorkerConnection {
  /** Whether each request that runs code has begun, by its id, until its answer. @type {Map<number, boolean>} */
  #requests = new Map();
  /** The request that holds the worker's thread: one of ours, null for another page's, or none. @type {number | null | undefined} */
  #running;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #graceTimer;
  /** @type {"loading" | "starting" | "connected"} */
  #state = "loading";
  #closed = new AbortController();
  /** @type {(error?: Error) => void} */
  #settle = () => {};
  #onPong = () => {};
  #loadTimer = setTimeout(() => this.#giveUp(), LOAD_SECONDS * 1000);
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
   * @param {import("./messages.js").Connect} connect
   * @param {(more: import("../runtime/transfers.js").Transfers) => void} onTransfers
   */
  constructor(handle, port, listener, connect, onTransfers) {
    this.#handle = handle;
    this.#port = port;
    this.#listener = listener;
    this.#onTransfers = onTransfers;
    port.listen((fields, json) => this.#send(fields, json));
    handle.endpoint.onmessage = ({ data }) => {
      if (data.type === "loaded") this.#post(connect);
      this.#receive(data);
    };
    handle.onError(() => {
      if (this.#state !== "loading") return;
      this.#close();
      this.#settle(new WorkerRefused());
    });
  }

  /** Aborts when this connection ends. */
  get signal() {
    return this.#closed.signal;
  }

  /** Whether code that runs for this page may be holding the worker's thread. */
  get mayBeBusy() {
    if (this.#running === null) return false;
    return this.#graceTimer !== undefined || [...this.#requests.values()].includes(true);
  }

  /**
   * Another page has left while its code may have been running, so nobody wants that code any more.
   * @param {() => void} onResponsive
   */
  checkAfterOtherPageLeft(onResponsive) {
    if (this.#running === null) this.#running = undefined;
    this.#onPong = onResponsive;
    this.#checkIsResponsive();
  }

  /** Replace the worker unless it answers in time. Another call that is still wanted may keep it busy. */
  #checkIsResponsive() {
    if (this.#graceTimer !== undefined || this.signal.aborted) return;
    this.#post({ type: "ping" });
    this.#startGrace();
  }

  #startGrace() {
    clearInterval(this.#graceTimer);
    this.#graceTimer = setInterval(() => {
      const isWanted = this.#running === null || this.#requests.has(this.#running ?? -1);
      if (!isWanted && this.#state !== "starting") this.replace("a call that was stopped kept it busy");
    }, GRACE_MS);
  }

  /**
   * @param {string} cause
   * @param {boolean} [isCrash]
   */
  replace(cause, isCrash) {
    if (this.signal.aborted) return;
    this.#handle.discard();
    this.leave({ cause, isCrash, restarts: true });
  }

  /**
   * End this connection, and leave the worker as it is.
   * @param {Omit<HostLoss, "notBegun">} reason
   */
  leave(reason) {
    if (this.signal.aborted) return;
    this.#post({ type: "disconnect" });
    this.#close();
    const notBegun = [...this.#requests].filter(([, hasBegun]) => !hasBegun).map(([id]) => id);
    this.#listener({ ...reason, notBegun });
  }

  #giveUp() {
    this.#post({ type: "disconnect" });
    this.#close();
    this.#handle.release?.();
    this.#settle(
      Error(`Its worker did not answer in ${LOAD_SECONDS} seconds. It is busy, or has not loaded.`),
    );
  }

  #close() {
    clearTimeout(this.#loadTimer);
    clearInterval(this.#graceTimer);
    this.#handle.endpoint.onmessage = null;
    this.#closed.abort();
  }

  /** @param {ToWorker} message */
  #post(message) {
    if (!this.signal.aborted) this.#handle.endpoint.postMessage(message);
  }

  /**
   * @param {string} fields
   * @param {string | Uint8Array} [json]
   */
  #send(fields, json) {
    const { type, id, runsCode } = readFields(fields);
    this.#post({ type: "relayed", fields, json });
    if (runsCode) this.#requests.set(id, false);
    if (type !== "cancel") return;
    const hasBegun = this.#requests.get(id);
    this.#requests.delete(id);
    if (hasBegun) this.#checkIsResponsive();
  }

  /** @param {FromWorker} message */
  #receive(message) {
    switch (message.type) {
      case "loaded":
        clearTimeout(this.#loadTimer);
        this.#state = "starting";
        return this.#watchLock(message.lock);
      case "connected":
        this.#state = "connected";
        return this.#settle();
      case "failed":
        if (this.#state === "connected") return this.replace(`it crashed (${message.message})`, true);
        this.#close();
        return this.#settle(Error(message.message));
      case "began":
        return this.#onBegan(message.id);
      case "yielded":
        this.#running = undefined;
        // The worker could not answer the ping until now.
        if (this.#graceTimer !== undefined) this.#startGrace();
        return;
      case "pong":
        clearInterval(this.#graceTimer);
        this.#graceTimer = undefined;
        return this.#onPong();
      case "transfers":
        return this.#onTransfers(message.transfers);
      case "relayed":
        return this.#onRelayed(message.fields, /** @type {string | undefined} */ (message.json));
    }
  }

  /** @param {number | null} id */
  #onBegan(id) {
    this.#running = id;
    if (id === null) return;
    if (this.#requests.has(id)) this.#requests.set(id, true);
    // Its cancellation was already on the way.
    else this.#checkIsResponsive();
  }

  /**
   * @param {string} fields
   * @param {string | undefined} json
   */
  #onRelayed(fields, json) {
    const { type, id, error } = readFields(fields);
    // WebAssembly's memory never shrinks, and whatever filled it may still be referenced.
    if (error?.name === "OutOfMemory") return this.replace("it ran out of memory", true);
    if (type === "result" || type === "error") this.#requests.delete(id);
    this.#port.send(fields, json);
  }

  /** @param {string | undefined} lock */
  #watchLock(lock) {
    if (!lock) return;
    const onReleased = () => this.#receive({ type: "failed", message: "the browser ended its worker" });
    navigator.locks
      .request(lock, { signal: this.signal }, () => this.signal.aborted || onReleased())
      .catch(() => {});
  }
}
