// The requests that are open between the server and one transport's clients. This is JavaScript because they
// must be answered when Python has died.

const INTERNAL_ERROR = -32603;

/**
 * @param {any} payload a message, a batch of them, or anything else that a client posts
 * @returns {any[]}
 */
const messagesIn = (payload) =>
  (Array.isArray(payload) ? payload : [payload]).filter((each) => each?.jsonrpc === "2.0");

export class OpenRequests {
  /** The method of each of the clients' requests, by its id. @type {Map<unknown, string>} */
  #fromClient = new Map();
  /** @type {Map<unknown, string>} */
  #fromServer = new Map();

  /** @param {unknown} payload */
  clientSent(payload) {
    for (const message of messagesIn(payload)) track(message, this.#fromClient, this.#fromServer);
  }

  /** @param {unknown} payload */
  serverSent(payload) {
    for (const message of messagesIn(payload)) track(message, this.#fromServer, this.#fromClient);
  }

  /**
   * Return the messages that end every open request.
   * @param {string} text the error
   */
  endAll(text) {
    const cancellations = [...this.#fromServer.keys()].map((requestId) => ({
      method: "notifications/cancelled",
      params: { requestId },
    }));
    // A subscription goes on with the next server.
    const unanswered = [...this.#fromClient].filter(([, method]) => method !== "subscriptions/listen");
    const responses = unanswered.map(([id, method]) =>
      method === "tools/call"
        ? { id, result: { content: [{ type: "text", text }], isError: true, resultType: "complete" } }
        : { id, error: { code: INTERNAL_ERROR, message: text } },
    );
    this.#fromClient.clear();
    this.#fromServer.clear();
    return [...cancellations, ...responses].map((message) => ({ jsonrpc: "2.0", ...message }));
  }
}

/**
 * @param {any} message
 * @param {Map<unknown, string>} sendersRequests
 * @param {Map<unknown, string>} receiversRequests
 */
function track({ id, method, params }, sendersRequests, receiversRequests) {
  if (method === undefined) receiversRequests.delete(id);
  else if (method === "notifications/cancelled") sendersRequests.delete(params?.requestId);
  else if (typeof id === "string" || Number.isInteger(id)) sendersRequests.set(id, method);
}
