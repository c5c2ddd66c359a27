// Stands between the server and the author's `transport.create`, so that the connection outlives a server.

/** @import { LoaderApi } from "../types.js" */

import { messageOf } from "../errors.js";
import { OpenRequests } from "./open-requests.js";

/** To Python this is the MCP SDK `Transport`. */
export class CustomTransport {
  /** @type {((message: unknown) => void) | undefined} */
  onmessage;
  /** @type {(() => void) | undefined} */
  onclose;
  /** @type {((error: unknown) => void) | undefined} */
  onerror;
  #requests = new OpenRequests();
  #hasStarted = false;
  #transport;
  #loader;
  #onTraffic;

  /**
   * @param {LoaderApi} loader
   * @param {any} transport
   * @param {import("./clients.js").OnTraffic} onTraffic
   */
  constructor(loader, transport, onTraffic) {
    this.#onTraffic = onTraffic;
    this.#loader = loader;
    this.#transport = transport;
    transport.onmessage = (/** @type {unknown} */ message) => void this.#receive(message);
    transport.onclose = () => this.onclose?.();
    transport.onerror = (/** @type {unknown} */ error) => this.onerror?.(error);
  }

  start() {
    if (this.#hasStarted) return undefined;
    this.#hasStarted = true;
    return this.#transport.start();
  }

  /** @param {unknown} message */
  send(message) {
    this.#requests.serverSent(message);
    this.#onTraffic("custom", "server", message);
    return this.#transport.send(message);
  }

  close() {
    try {
      return this.#transport.close();
    } finally {
      this.#transport.onmessage = this.#transport.onclose = this.#transport.onerror = undefined;
    }
  }

  /** @param {string} text the error for the open requests */
  onServerLost(text) {
    this.onmessage = this.onclose = this.onerror = undefined;
    this.#endRequests(text);
  }

  /** @param {unknown} message */
  async #receive(message) {
    const failure = this.onmessage ? undefined : await this.#loader.untilServing();
    this.#requests.clientSent(message);
    this.#onTraffic("custom", "client", message);
    if (failure) this.#endRequests(messageOf(failure));
    else this.onmessage?.(message);
  }

  /** @param {string} text */
  #endRequests(text) {
    for (const message of this.#requests.endAll(text)) {
      (async () => this.#transport.send(message))().catch(console.error);
    }
  }
}
