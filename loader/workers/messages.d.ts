// What a page and a worker post to each other. The tool host's own messages travel inside `Relayed`.

/** One message of the protocol, as a `Port` carries it. */
export interface Relayed {
  type: "relayed";
  fields: string;
  json?: string | Uint8Array;
}

/** Start Python unless it runs, and connect this page to the tool host. */
export interface Connect {
  type: "connect";
  /** An earlier attempt failed, so the browser may have cached a bad file. */
  isRetry: boolean;
  /** Where to find the packages that the bundle lacks. */
  indexUrl?: string;
}

export type ToWorker = Relayed | Connect | { type: "disconnect" } | { type: "ping" };

export type FromWorker =
  | Relayed
  /** The worker's script has loaded. While it lives, it holds the Web Lock with this name. */
  | { type: "loaded"; lock?: string }
  | { type: "connected" }
  /** Python could not start, or has crashed. */
  | { type: "failed"; message: string }
  /** Python begins a request. The id is null if that is another page's. */
  | { type: "began"; id: number | null }
  /** That request has ended, or is waiting for something. */
  | { type: "yielded" }
  /** The worker has downloaded more, which the page's own resource timing does not show. */
  | { type: "transfers"; transfers: import("../runtime/transfers.js").Transfers }
  | { type: "pong" };

/** A `Worker`, a worker's global scope, or a `MessagePort`. */
export interface Endpoint<Outgoing, Incoming> {
  postMessage(message: Outgoing): void;
  onmessage: ((event: MessageEvent<Incoming>) => void) | null;
}
