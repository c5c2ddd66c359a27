// What the loader keeps of the MCP clients, so that they can carry on with another server.

/** @import { SessionChanged, SessionName, TransportMessage, TransportName } from "../protocol.js" */
/** @import { LoaderApi } from "../types.js" */

import { CustomTransport } from "./custom-transport.js";
import { OpenRequests } from "./open-requests.js";
import { postNow } from "./post.js";

/** @typedef {(transport: SessionName, sender: "client" | "server", payload: unknown) => void} OnTraffic */

export class Clients {
  /** The inspector's view of each message on a transport. @type {OnTraffic | undefined} */
  onTraffic;
  /** Each session's state as the server wrote it, by transport. @type {Map<string, string>} */
  #sessions = new Map();
  /** @type {Map<TransportName, {origin: string, requests: OpenRequests}>} */
  #windows = new Map();
  /** @type {CustomTransport | undefined} */
  #custom;
  #loader;

  /** @param {LoaderApi} loader */
  constructor(loader) {
    this.#loader = loader;
  }

  get isEmpty() {
    return !this.#sessions.size;
  }

  /** The `json` of `serve`. */
  get savedSessions() {
    return JSON.stringify(Object.fromEntries(this.#sessions));
  }

  /** @param {SessionChanged} message */
  saveSession({ transport, json }) {
    this.#sessions.set(transport, json);
  }

  /** Return the function that makes the author's transport, once for all servers, if the options have one. */
  transportFactory() {
    const create = this.#loader.page.installation?.options.createTransport;
    return (
      create &&
      (() =>
        (this.#custom ??= new CustomTransport(this.#loader, create(), (...args) =>
          this.onTraffic?.(...args),
        )))
    );
  }

  /**
   * Note the requests in a window's message, and deliver it.
   * @param {TransportMessage} message
   * @param {unknown} payload its `json`, as the client posted it
   * @param {() => void} deliver
   */
  receive({ transport, origin }, payload, deliver) {
    const client = this.#windows.get(transport) ?? { origin, requests: new OpenRequests() };
    this.#windows.set(transport, client);
    client.requests.clientSent(payload);
    this.onTraffic?.(transport, "client", payload);
    deliver();
    // A window that the server refuses has no session, and is owed no answer.
    if (!this.#sessions.has(transport)) this.#windows.delete(transport);
  }

  /**
   * @param {TransportName} transport
   * @param {unknown} payload
   */
  onPosted = (transport, payload) => {
    this.#windows.get(transport)?.requests.serverSent(payload);
    this.onTraffic?.(transport, "server", payload);
  };

  /** @param {string} text the error for the open requests */
  onServerLost(text) {
    this.#custom?.onServerLost(text);
    // What the server posted last is still waiting for its microtask.
    queueMicrotask(() => {
      const options = this.#loader.page.installation?.options;
      for (const [transport, { origin, requests }] of this.#windows) {
        const channel = transport === "tab" ? options?.tabChannel : options?.iframeChannel;
        const targetOrigin = origin === "null" ? "*" : origin;
        for (const payload of requests.endAll(text)) {
          this.onTraffic?.(transport, "server", payload);
          const json = JSON.stringify({ channel, type: "mcp", direction: "server-to-client", payload });
          postNow({ type: "post", transport, targetOrigin, json });
        }
      }
    });
  }

  /** @param {boolean} hasServer which closes the custom transport itself */
  cleanup(hasServer) {
    const custom = this.#custom;
    if (!hasServer) (async () => custom?.close())().catch(console.error);
    this.#custom = undefined;
    this.#sessions.clear();
    this.#windows.clear();
  }
}
