// The page's MCP client: JSON-RPC, progress and cancellation. Its user supplies the transport and the handshake.

import { messageOf } from "../errors.js";

const INTERNAL_ERROR = -32603;
const TRACE_ID = "pywebmcp/traceId";

/**
 * @typedef {object} RequestOptions
 * @property {AbortSignal} [signal]
 * @property {(params: {progress: number, total?: number, message?: string}) => void} [onProgress]
 * @property {string} [traceId] names the request in its log messages, for which MCP has no means of its own
 * @property {(params: {level: string, data: unknown, logger?: string}) => void} [onLog]
 */

/**
 * @typedef {object} ServerHandlers
 * @property {(method: string, params: any, signal: AbortSignal) => Promise<object>} onRequest
 * @property {() => void} onListChanged
 */

export class McpClient {
  #lastId = 0;
  /** @type {Map<number, RequestOptions & import("../types.js").PromiseResolvers>} */
  #pending = new Map();
  /** The server's requests that are not answered yet. @type {Map<unknown, AbortController>} */
  #serverRequests = new Map();
  /** @type {(fields: object, signal?: AbortSignal) => Promise<unknown>} */
  #send;
  #handlers;

  /**
   * @param {(message: object, signal?: AbortSignal) => unknown} send if it rejects, so does the request
   * @param {ServerHandlers} handlers
   */
  constructor(send, handlers) {
    this.#send = async (fields, signal) => send({ jsonrpc: "2.0", ...fields }, signal);
    this.#handlers = handlers;
  }

  /**
   * @param {string} method
   * @param {object} params
   * @param {RequestOptions} [options]
   * @returns {Promise<any>}
   */
  async request(method, params, options = {}) {
    const { signal, onProgress, traceId } = options;
    signal?.throwIfAborted();
    const id = ++this.#lastId;
    const { promise, resolve, reject } = Promise.withResolvers();
    const cancel = () => {
      reject(signal?.reason);
      this.notify("notifications/cancelled", { requestId: id });
    };
    this.#pending.set(id, { ...options, resolve, reject });
    signal?.addEventListener("abort", cancel);
    try {
      const meta = (onProgress || traceId) && {
        _meta: { progressToken: onProgress && id, [TRACE_ID]: traceId },
      };
      this.#send({ id, method, params: { ...params, ...meta } }, signal).catch(reject);
      return await promise;
    } finally {
      this.#pending.delete(id);
      signal?.removeEventListener("abort", cancel);
    }
  }

  /**
   * @param {string} method
   * @param {object} [params]
   */
  notify(method, params) {
    this.#send({ method, params }).catch(() => {});
  }

  /** @param {any} message */
  receive({ id, method, params, result, error }) {
    if (method && id !== undefined) this.#answer(id, method, params);
    else if (method) this.#onNotification(method, params);
    else if (error) this.#pending.get(id)?.reject(Error(`${error.message} (JSON-RPC error ${error.code})`));
    else this.#pending.get(id)?.resolve(result);
  }

  /**
   * The server is gone, so end the requests of both sides.
   * @param {Error} error
   */
  close(error) {
    for (const { reject } of this.#pending.values()) reject(error);
    for (const controller of this.#serverRequests.values()) controller.abort();
  }

  /**
   * @param {string} method
   * @param {any} params
   */
  #onNotification(method, params) {
    if (method.endsWith("/list_changed")) {
      this.#handlers.onListChanged();
    } else if (method === "notifications/progress") {
      this.#pending.get(params.progressToken)?.onProgress?.(params);
    } else if (method === "notifications/cancelled") {
      this.#serverRequests.get(params.requestId)?.abort();
    } else if (method === "notifications/message") {
      for (const { traceId, onLog } of this.#pending.values()) {
        if (traceId === params?._meta?.[TRACE_ID]) onLog?.(params);
      }
    }
  }

  /**
   * @param {unknown} id
   * @param {string} method
   * @param {unknown} params
   */
  async #answer(id, method, params) {
    const controller = new AbortController();
    this.#serverRequests.set(id, controller);
    const response = await this.#handlers.onRequest(method, params, controller.signal).then(
      (result) => ({ result }),
      (error) => ({ error: { code: INTERNAL_ERROR, message: messageOf(error) } }),
    );
    this.#serverRequests.delete(id);
    if (!controller.signal.aborted) this.#send({ id, ...response }).catch(() => {});
  }
}
