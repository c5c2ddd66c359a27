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
  site: import("../types.js").Site;
  /** An earlier attempt failed, so the browser may have cached a bad file. */
  isRetry: boolean;
  /** Where to find the packages that the bundle lacks. */
  indexUrl?: string;
  /** The Web Lock that the page holds for as long as it uses a shared worker. */
  pageLock?: string;
}

/** A request takes the worker's thread. The id is null if that is another page's. */
export interface Began {
  type: "began";
  id: number | null;
  pageLock?: string;
}

/** A page has abandoned a shared worker. That passes this on to its other pages, and ends. */
export interface Close {
  type: "close";
  cause: string;
}

export type ToWorker = Relayed | Connect | { type: "disconnect" } | Close | { type: "ping" };

export type FromWorker =
  | Relayed
  /** The worker's script has loaded. */
  | { type: "loaded" }
  | { type: "connected" }
  /** Python could not start, or has crashed. */
  | { type: "failed"; message: string }
  | Close
  | Began
  /** That request has ended, or is waiting for something. */
  | { type: "yielded" }
  /** The worker has downloaded more, which the page's own resource timing does not show. */
  | { type: "transfers"; transfers: import("../boot/transfers.js").Transfers }
  | { type: "pong" };

/** A `Worker`, a worker's global scope, or a `MessagePort`. */
export interface Endpoint<Outgoing, Incoming> {
  postMessage(message: Outgoing): void;
  onmessage: ((event: MessageEvent<Incoming>) => void) | null;
}
