// The loader's end of a channel to Python: it carries messages over the FFI, and matches answers to requests.

/** @import { Answer, Cancel } from "../protocol.js" */
/** @import { Port, WithoutId } from "../types.js" */

/** The FFI copies a string one character at a time, and bytes all at once. */
const SEND_AS_BYTES_FROM = 4096;

/**
 * @template {{type: string, json?: string}} Outgoing
 * @template {{type: string}} Incoming
 */
export class Channel {
  #lastId = 0;
  #isClosed = false;
  /** @type {Map<number, (answer: Answer) => void>} */
  #pendingRequests = new Map();
  /** @type {Parameters<Port["listen"]>[0]} */
  #deliver = () => {};
  #onMessage;
  #beforeSend;

  /** Python's end. @type {Port} */
  port = {
    send: (fields, json) => this.#receive(Object.assign(JSON.parse(fields), { json })),
    listen: (receive) => {
      this.#deliver = receive;
    },
  };

  /**
   * @param {(message: Exclude<Incoming, Answer>) => void} onMessage gets all but the answers to our requests
   * @param {() => void} [beforeSend]
   */
  constructor(onMessage, beforeSend) {
    this.#onMessage = onMessage;
    this.#beforeSend = beforeSend;
  }

  nextId() {
    return ++this.#lastId;
  }

  /** @param {Outgoing | Cancel} message */
  send(message) {
    this.#beforeSend?.();
    const { json, ...fields } = /** @type {Outgoing} */ (message);
    const isLong = json && json.length > SEND_AS_BYTES_FROM;
    try {
      this.#deliver(JSON.stringify(fields), isLong ? new TextEncoder().encode(json) : json);
    } catch (error) {
      // A crash closes the channel, which answers the requests, before its error arrives here.
      if (!this.#isClosed) throw error;
    }
  }

  /**
   * Send a request. If the signal aborts first, the request is cancelled and has no answer.
   * @param {WithoutId<Extract<Outgoing, {id: number}>> & {id?: number}} message
   * @param {(answer: Answer) => void} onAnswer is called from inside Python, and maybe before this returns
   * @param {AbortSignal} [signal]
   */
  request(message, onAnswer, signal) {
    const id = message.id ?? this.nextId();
    const cancel = () => {
      if (this.#pendingRequests.delete(id)) this.send({ type: "cancel", id });
    };
    this.#pendingRequests.set(id, (answer) => {
      signal?.removeEventListener("abort", cancel);
      onAnswer(answer);
    });
    signal?.addEventListener("abort", cancel, { once: true });
    this.send(/** @type {any} */ ({ ...message, id }));
    if (signal?.aborted) cancel();
  }

  /**
   * The same as a promise, which rejects if the signal aborts.
   * @param {Parameters<typeof this.request>[0]} message
   * @param {AbortSignal} [signal]
   * @returns {Promise<Answer>}
   */
  requestAsync(message, signal) {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const onAbort = () => reject(signal?.reason);
      const onAnswer = (/** @type {Answer} */ answer) => {
        signal?.removeEventListener("abort", onAbort);
        resolve(answer);
      };
      signal?.addEventListener("abort", onAbort, { once: true });
      this.request(message, onAnswer, signal);
    });
  }

  /**
   * Call back when the other end has answered a pending request, and so never if that is cancelled.
   * @param {number} id
   * @param {() => void} listener
   */
  afterAnswer(id, listener) {
    const onAnswer = this.#pendingRequests.get(id);
    if (!onAnswer) return;
    this.#pendingRequests.set(id, (answer) => {
      onAnswer(answer);
      if (!this.#isClosed) listener();
    });
  }

  /**
   * The other end is gone: send and receive nothing more, and answer each pending request.
   * @param {(id: number) => WithoutId<Answer>} answerFor
   */
  close(answerFor) {
    this.#isClosed = true;
    this.#deliver = this.#onMessage = () => {};
    for (const id of [...this.#pendingRequests.keys()]) this.#receive({ ...answerFor(id), id });
  }

  /** @param {any} message */
  #receive(message) {
    if (message.type === "result" || message.type === "error") {
      const onAnswer = this.#pendingRequests.get(message.id);
      this.#pendingRequests.delete(message.id);
      onAnswer?.(message);
    } else {
      this.#onMessage(message);
    }
  }
}

/**
 * Makes the type checker refuse a `switch` that misses a type of message.
 * @param {never} message
 */
export function unknownMessage(message) {
  throw TypeError(`pywebmcp: unknown message ${JSON.stringify(message)}`);
}
